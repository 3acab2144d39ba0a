import { readdir } from 'node:fs/promises';
import { join, posix, relative } from 'node:path';
import { LimitError, SourceError } from '../../model/errors';
import { listTreeFolder, readTreeFile } from '../../render/files';
import type { Tree } from '../../render/host';
import { TOOL_LIMITS } from '../../render/runTool';
import type { SubmoduleMounts } from '../../render/submodules';
import {
  type DeclaredObject,
  type DesiredState,
  madeBy,
} from '../../sources/desiredState';
import { parseManifestsWithin } from '../../sources/manifests';
import { SourceBudget } from '../../sources/SourceBudget';
import { compileGlob } from '../glob';
import type { DirectoryOptions } from './options';

const MANIFEST_FILE = /\.(ya?ml|json|jsonnet)$/;
const IN_GIT_FOLDER = /^\.git(\/|$)/;
const SKIP_MARK = '+argocd:skip-file-rendering';
const MOST_CHARACTERS = 64 * 2 ** 20;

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

export async function readDirectory(
  mounts: SubmoduleMounts,
  path: string,
  options: DirectoryOptions,
  evaluate: (jsonnetFile: string) => Promise<DeclaredObject[]>,
): Promise<DesiredState> {
  const { tree } = mounts;
  const { recurse = false } = options;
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
  await mounts.mountBelow(path, name => recurse && !exclude?.test(`${name}/`));

  const state: DesiredState = { objects: [], skippedFiles: [] };
  const texts = new Map<string, string>();
  await tree.withFiles(async checkout => {
    const open: Tree = { id: tree.id, withFiles: read => read(checkout) };
    if (!(await listTreeFolder(open, path)))
      throw new SourceError(`${path} is not a folder`);
    let characters = 0;
    for (const name of await listFiles(join(checkout, path), recurse)) {
      const file = posix.join(path, name);
      const reason = reasonToSkip(name);
      if (reason) {
        state.skippedFiles.push({ file, reason });
        continue;
      }
      const text = (await readTreeFile(open, file)) ?? '';
      characters += text.length;
      if (characters > MOST_CHARACTERS)
        throw new LimitError(`${path} holds more than 64 MiB of manifests`);
      if (text.includes(SKIP_MARK))
        state.skippedFiles.push({ file, reason: `marked ${SKIP_MARK}` });
      else texts.set(file, text);
    }
  }, path);

  const budget = new SourceBudget();
  const startedAt = Date.now();
  for (const [file, text] of texts) {
    const isJsonnet = file.endsWith('.jsonnet');
    if (isJsonnet && Date.now() - startedAt > TOOL_LIMITS.seconds * 1000)
      throw new LimitError(
        `The Jsonnet files of ${path} exceeded the limit of ${TOOL_LIMITS.seconds} seconds`,
      );
    const objects = isJsonnet
      ? await evaluate(file)
      : madeBy(
          { tool: 'manifests', tree, path },
          {
            objects: await parseManifestsWithin(
              budget,
              Buffer.from(text),
              file,
            ),
          },
        ).objects;
    if (!objects.length)
      state.skippedFiles.push({ file, reason: 'holds no Kubernetes object' });
    for (const object of objects) state.objects.push(object);
  }
  return state;
}
