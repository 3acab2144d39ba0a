import { readdir } from 'node:fs/promises';
import { join, posix, relative } from 'node:path';
import { SourceError } from '../../model/errors';
import { listTreeFolder, readTreeFile } from '../../render/files';
import type { Tree } from '../../render/host';
import type { DesiredState } from '../../sources/desiredState';
import { parseManifests } from '../../sources/manifests';
import { compileGlob } from '../glob';
import type { DirectoryOptions } from './options';

const MANIFEST_FILE = /\.(ya?ml|json|jsonnet)$/;
const IN_GIT_FOLDER = /^\.git(\/|$)/;
const SKIP_MARK = '+argocd:skip-file-rendering';
const MOST_CHARACTERS = 64 * 2 ** 20;

export const needsApi = (what: string) =>
  new SourceError(
    `Drift cannot render ${what}. Configure argocd.appLocatorMethods, so that it can ask Argo CD.`,
  );

/** The files below a folder, relative to it. Links to folders are not followed. */
export async function listFiles(
  folder: string,
  recursive: boolean,
): Promise<string[]> {
  return (await readdir(folder, { recursive, withFileTypes: true }))
    .filter(entry => !entry.isDirectory())
    .map(entry => relative(folder, join(entry.parentPath, entry.name)))
    .filter(file => !IN_GIT_FOLDER.test(file))
    .sort();
}

/** Relative to `folder`. Git keeps no empty folder, so one in a checkout is a submodule. */
async function listSubmodules(
  folder: string,
  recursive: boolean,
): Promise<string[]> {
  const entries = await readdir(folder, { recursive, withFileTypes: true });
  if (!entries.length) return [''];
  if (!recursive) return [];
  const parents = new Set(
    entries.map(entry => relative(folder, entry.parentPath)),
  );
  return entries
    .filter(entry => entry.isDirectory())
    .map(entry => relative(folder, join(entry.parentPath, entry.name)))
    .filter(name => !parents.has(name) && !IN_GIT_FOLDER.test(name))
    .sort();
}

export function readDirectory(
  tree: Tree,
  path: string,
  options: DirectoryOptions,
): Promise<DesiredState> {
  const [include, exclude] = [options.include, options.exclude].map(pattern =>
    pattern ? compileGlob(pattern) : undefined,
  );
  const reasonToSkip = (name: string) => {
    if (!options.disableExtensionFilter && !MANIFEST_FILE.test(name))
      return 'not a YAML or JSON file';
    if (exclude?.test(name)) return 'matches directory.exclude';
    return include && !include.test(name)
      ? 'does not match directory.include'
      : undefined;
  };

  return tree.withFiles(async checkout => {
    const open: Tree = { id: tree.id, withFiles: read => read(checkout) };
    const state: DesiredState = { objects: [], skippedFiles: [] };
    let characters = 0;
    const { recurse = false } = options;
    if (!(await listTreeFolder(open, path)))
      throw new SourceError(`${path} is not a folder`);
    const names = await listFiles(join(checkout, path), recurse);
    const submodule = (
      await listSubmodules(join(checkout, path), recurse)
    ).find(name => !name || !exclude?.test(`${name}/`));
    if (submodule !== undefined)
      throw needsApi(`the Git submodule ${posix.join(path, submodule)}`);
    for (const name of names) {
      const file = posix.join(path, name);
      const reason = reasonToSkip(name);
      if (reason) {
        state.skippedFiles.push({ file, reason });
        continue;
      }
      const text = (await readTreeFile(open, file)) ?? '';
      characters += text.length;
      if (characters > MOST_CHARACTERS)
        throw new SourceError(`${path} holds more than 64 MiB of manifests`);
      if (text.includes(SKIP_MARK)) {
        state.skippedFiles.push({ file, reason: `marked ${SKIP_MARK}` });
        continue;
      }
      if (name.endsWith('.jsonnet')) throw needsApi(`Jsonnet (${file})`);
      const objects = parseManifests(Buffer.from(text), file);
      if (!objects.length)
        state.skippedFiles.push({ file, reason: 'holds no Kubernetes object' });
      for (const object of objects) state.objects.push(object);
    }
    return state;
  }, path);
}
