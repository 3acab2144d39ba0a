import { readFile, readdir, realpath, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { SourceError } from '../model/errors';
import { unreadable } from '../sources/readBytes';
import type { HealthScript } from './HealthScript';

const FILE = 'health.lua';
const LARGEST_BYTES = 2 ** 20;

async function findFiles(
  root: string,
  path: string[] = [],
): Promise<string[][]> {
  const entries = await readdir(join(root, ...path), { withFileTypes: true });
  const found = [];
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const { name } = entry;
    if (name === FILE && path.length) found.push(path);
    if (name.startsWith('.') || path.length === 2 || entry.isFile()) continue;
    // A mounted ConfigMap's folders are links.
    if ((await stat(join(root, ...path, name))).isDirectory())
      found.push(...(await findFiles(root, [...path, name])));
  }
  return found;
}

/**
 * Reads checks in Argo CD's layout, `GROUP/KIND/health.lua`, where `_` stands for any characters.
 *
 * @public
 */
export async function readChecksFolder(
  folder: string,
  title = folder,
): Promise<HealthScript[]> {
  const fail = (what: string) => (error: unknown) => {
    throw unreadable(what, error);
  };
  const root = await realpath(folder).catch(fail(title));
  const scripts = [];
  for (const path of await findFiles(root).catch(fail(title))) {
    const origin = [...path, FILE].join('/');
    const file = await realpath(join(root, origin)).catch(fail(origin));
    if (!file.startsWith(root + sep))
      throw new SourceError(`${origin} links out of ${title}`);
    if ((await stat(file)).size > LARGEST_BYTES)
      throw new SourceError(`${origin} is larger than 1 MiB`);
    const lua = await readFile(file, 'utf8').catch(fail(origin));
    scripts.push({ kinds: path.join('/').replaceAll('_', '*'), origin, lua });
  }
  if (!scripts.length)
    throw new SourceError(`${title} holds no GROUP/KIND/${FILE}`);
  return scripts;
}
