import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { giveWay } from '../sources/giveWay';

/** The files below a folder, in order and one at a time, each with its path in it. */
export async function* readStaged(
  folder: string,
): AsyncGenerator<[string, Buffer]> {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  const paths = entries
    .filter(entry => entry.isFile())
    .map(entry => join(entry.parentPath, entry.name));
  for (const path of paths.sort()) {
    await giveWay();
    yield [path.slice(folder.length), readFileSync(path)];
  }
}
