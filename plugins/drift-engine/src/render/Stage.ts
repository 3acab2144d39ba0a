import { copyFile, mkdir, readdir, realpath, stat } from 'node:fs/promises';
import { dirname, join, posix, sep } from 'node:path';
import { SourceError } from '../model/errors';
import { LIMITS, formatMebibytes } from '../sources/limits';
import { checkFileSize } from '../sources/manifests';

/** A path from a tree's root, for one that is written relative to `base`. */
export function withinTree(base: string, path: string): string {
  const joined = posix.join(base, path).replace(/\/$/, '');
  if (posix.isAbsolute(path) || /^\.\.(\/|$)/.test(joined))
    throw new SourceError(`${path} leads out of the repository`);
  return joined;
}

/** The real place of a path in a checkout, or undefined if nothing is there. */
export async function locate(
  checkout: string,
  path: string,
): Promise<string | undefined> {
  const target = await realpath(join(checkout, path)).catch(() => undefined);
  if (
    target &&
    !`${target}${sep}`.startsWith(join(await realpath(checkout), sep))
  ) {
    throw new SourceError(`${path} leads out of the repository`);
  }
  return target;
}

export async function mustLocate(
  checkout: string,
  path: string,
): Promise<string> {
  const target = await locate(checkout, path);
  if (!target) throw new SourceError(`${path} does not exist`);
  return target;
}

/** Copies files out of checkouts without their links, so that a tool finds nothing that leads elsewhere. */
export class Stage {
  private files = 0;
  private bytes = 0;

  async copy(
    checkout: string,
    path: string,
    destination: string,
    ancestors: string[] = [],
  ): Promise<void> {
    const source = await mustLocate(checkout, path);
    const stats = await stat(source);
    this.count(path, stats.isDirectory() ? 0 : stats.size);
    if (stats.isFile()) {
      await mkdir(dirname(destination), { recursive: true });
      await copyFile(source, destination);
    } else if (stats.isDirectory()) {
      if (ancestors.includes(source))
        throw new SourceError(`${path} is a link to a folder that holds it`);
      await mkdir(destination, { recursive: true });
      for (const name of await readdir(source)) {
        if (name !== '.git')
          await this.copy(
            checkout,
            posix.join(path, name),
            join(destination, name),
            [...ancestors, source],
          );
      }
    }
  }

  count(path: string, bytes: number): void {
    checkFileSize(bytes, path);
    this.bytes += bytes;
    if (++this.files > LIMITS.files || this.bytes > LIMITS.sourceBytes) {
      throw new SourceError(
        `The source exceeds the limit of ${LIMITS.files} files or ${formatMebibytes(LIMITS.sourceBytes)}`,
      );
    }
  }
}
