import { readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';

export const isInside = (file: string, folder: string) =>
  posix.join('/', file).startsWith(posix.join('/', folder, '/'));

/** Those at or below `path`, from the root and past no link. A folder's own come before its subfolders'. */
export async function listFiles(
  root: string,
  path = '.',
  folder = '',
): Promise<string[]> {
  const entries = await readdir(join(root, folder), { withFileTypes: true });
  const files = [];
  const nested = [];
  for (const entry of entries) {
    const name = posix.join(folder, entry.name);
    const isWanted = isInside(`${name}/`, path);
    if (entry.isFile() && isWanted) files.push(name);
    if (entry.isDirectory() && (isWanted || isInside(path, name)))
      nested.push(await listFiles(root, path, name));
  }
  return [files, ...nested].flat();
}
