import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';

/** When Git last changed any of the paths, in milliseconds. Undefined outside a work tree. */
export async function lastChangeOf(
  folder: string,
  paths: string[],
): Promise<number | undefined> {
  const log = await promisify(execFile)(
    'git',
    ['log', '-1', '--format=%ct', '--', ...paths.map(path => resolve(path))],
    { cwd: folder },
  ).catch(() => undefined);
  return Number(log?.stdout) * 1000 || undefined;
}
