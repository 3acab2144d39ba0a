import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { dirname, join, posix, sep } from 'node:path';
import { LimitError, SourceError } from '../model/errors';
import { giveWay } from '../sources/giveWay';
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
export function locate(checkout: string, path: string): string | undefined {
  if (!existsSync(join(checkout, path))) return undefined;
  const target = realpathSync.native(join(checkout, path));
  if (!`${target}${sep}`.startsWith(join(realpathSync.native(checkout), sep)))
    throw new SourceError(`${path} leads out of the repository`);
  return target;
}

export function mustLocate(checkout: string, path: string): string {
  const target = locate(checkout, path);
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
    await giveWay();
    const source = mustLocate(checkout, path);
    const stats = statSync(source);
    this.count(path, stats.isDirectory() ? 0 : stats.size);
    if (stats.isFile()) {
      mkdirSync(dirname(destination), { recursive: true });
      copyFileSync(source, destination);
    } else if (stats.isDirectory()) {
      if (ancestors.includes(source))
        throw new SourceError(`${path} is a link to a folder that holds it`);
      mkdirSync(destination, { recursive: true });
      for (const name of readdirSync(source)) {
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
      throw new LimitError(
        `The source exceeds the limit of ${LIMITS.files} files or ${formatMebibytes(LIMITS.sourceBytes)}`,
      );
    }
  }
}
