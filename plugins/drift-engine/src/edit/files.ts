import { isUtf8 } from 'node:buffer';
import {
  readFile,
  readdir,
  realpath,
  rm,
  stat,
  writeFile,
} from 'node:fs/promises';
import { join, posix, relative } from 'node:path';
import type { Tree } from '../render/host';
import { locate, withinTree } from '../render/Stage';
import { checkFileSize } from '../sources/manifests';
import { CannotAdopt } from './CannotAdopt';
import { YamlFile } from './YamlFile';

/**
 * One file's text, which is undefined where the file does not exist.
 *
 * @public
 */
export interface FileEdit {
  path: string;
  before?: string;
  after?: string;
}

/**
 * One commit's worth of changes.
 *
 * @public
 */
export interface Edit {
  tree: Tree;
  files: FileEdit[];
}

export const fileEdit = (
  { path, text }: YamlFile,
  after: string | undefined,
): FileEdit => ({ path, before: text, after });

/** @public */
export async function writeFiles(folder: string, files: FileEdit[]) {
  for (const { path, after } of files)
    await (after === undefined
      ? rm(join(folder, path))
      : writeFile(join(folder, path), after));
}

/** Undefined for anything but a file. */
export function openFile(
  tree: Tree,
  written: string,
): Promise<YamlFile | undefined> {
  const path = withinTree('.', written);
  return tree.withFiles(async checkout => {
    const file = locate(checkout, path);
    const stats = file && (await stat(file));
    if (!stats || !stats.isFile()) return undefined;
    if (file !== join(await realpath(checkout), path))
      throw new CannotAdopt(`${path} is a link, so others may share it`);
    checkFileSize(stats.size, path);
    const bytes = await readFile(file);
    if (!isUtf8(bytes) || bytes.includes(0))
      throw new CannotAdopt(`Drift edits only UTF-8, which ${path} is not`);
    const text = bytes.toString();
    if (/\r(?!\n)/.test(text))
      throw new CannotAdopt(`${path} ends lines with CR; use LF or CRLF`);
    return new YamlFile(path, text);
  });
}

/** The files below a folder, as paths from the root. Links are not followed. */
export function filesBelow(tree: Tree, folder: string): Promise<string[]> {
  const path = withinTree('.', folder);
  return tree.withFiles(async checkout => {
    const root = locate(checkout, path);
    if (!root || !(await stat(root)).isDirectory()) return [];
    const entries = await readdir(root, {
      recursive: true,
      withFileTypes: true,
    });
    return entries
      .filter(entry => entry.isFile())
      .map(({ parentPath, name }) =>
        posix.join(path, relative(root, parentPath), name),
      )
      .sort();
  });
}

/** A name that nothing in the folder has. */
export function freeName(tree: Tree, folder: string, wanted: string) {
  const stem = wanted
    .toLowerCase()
    .replace(/[^a-z\d.-]/g, '-')
    .slice(0, 100);
  return tree.withFiles(async checkout => {
    const path = withinTree('.', folder);
    const root = locate(checkout, path);
    if (root !== join(await realpath(checkout), path))
      throw new CannotAdopt(`${path} is a link, so others may share it`);
    const taken = await readdir(root);
    let name = `${stem}.yaml`;
    for (let n = 2; taken.includes(name); n++) name = `${stem}-${n}.yaml`;
    return name;
  });
}
