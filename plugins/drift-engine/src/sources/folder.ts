import {
  createReadStream,
  readFileSync,
  readdirSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { join, posix, resolve, sep } from 'node:path';
import { LimitError, SourceError } from '../model/errors';
import { decodeText } from './decodeText';
import { giveWay } from './giveWay';
import { LIMITS, formatMebibytes } from './limits';
import type { DesiredState } from './desiredState';
import {
  checkFileSize,
  parseManifestsWithin,
  requireObjects,
} from './manifests';
import { YamlSyntaxError } from './parseDocuments';
import { SourceBudget } from './SourceBudget';
import { readWithinLimit } from './stream';

const MANIFEST_FILE = /\.(ya?ml|json)$/i;
const TYPE_FIELD = /\bapiVersion\b|^["']?kind\b/m;
const OTHER_DIALECT = /\{\{|\{%|(^|\s)!\S|^[ \t]*\/[/*]/m;
const NEEDS_RENDERING: Array<[RegExp, string]> = [
  [/^Chart\.yaml$/, 'a Helm chart'],
  [/^(kustomization\.ya?ml|Kustomization)$/, 'a Kustomization'],
];

class FolderReader {
  readonly state: DesiredState = { objects: [], skippedFiles: [] };
  private readonly seen = new Set<string>();
  private readonly budget = new SourceBudget();
  private bytes = 0;

  constructor(private readonly checkout?: string) {}

  /** A file that the user has `named` is read whatever its extension. */
  async read(path: string, { named = false } = {}): Promise<void> {
    const isCandidate = named || MANIFEST_FILE.test(path);
    await giveWay();
    let target;
    try {
      target = this.locate(path);
    } catch (error) {
      if (isCandidate) throw error;
      this.skip(path, 'a link that cannot be followed');
      return;
    }
    const stats = statSync(target);
    if (!stats.isDirectory() && !(isCandidate && (named || stats.isFile()))) {
      this.skip(path, 'not a YAML or JSON file');
    } else if (this.seen.has(target)) {
      this.skip(path, 'already read under another name');
    } else {
      this.seen.add(target);
      await (stats.isDirectory()
        ? this.readFolder(path, target)
        : this.readFile(path, target, stats.size, named));
    }
    if (this.seen.size + this.state.skippedFiles.length > LIMITS.files) {
      throw new LimitError(
        `The source exceeds the limit of ${LIMITS.files} files`,
      );
    }
  }

  private locate(path: string): string {
    const { checkout } = this;
    // A shell's `<(...)` is a pipe, which has no real path.
    if (!checkout && /^\/dev\/(fd\/|stdin$)/.test(path)) return path;
    const target = orExplain(path, () =>
      realpathSync.native(resolve(checkout ?? '', path)),
    );
    if (checkout && !`${target}${sep}`.startsWith(join(checkout, sep))) {
      throw new SourceError(`${path} leads out of the repository`);
    }
    return target;
  }

  private async readFolder(path: string, target: string): Promise<void> {
    const names = orExplain(path, () => readdirSync(target));
    for (const [marker, what] of NEEDS_RENDERING) {
      if (names.some(name => marker.test(name))) {
        throw new SourceError(
          `${path} is ${what}, whose files are not the objects that it deploys. Name it as the path, or move it out of the folder.`,
        );
      }
    }
    if (!names.length) this.skip(path, 'an empty folder, or a Git submodule');
    for (const name of names.sort()) {
      const child = posix.join(path, name);
      if (!name.startsWith('.')) await this.read(child);
      else if (name !== '.git') this.skip(child, 'hidden');
    }
  }

  private async readFile(
    path: string,
    target: string,
    size: number,
    named: boolean,
  ): Promise<void> {
    checkFileSize(size, path);
    this.bytes += size;
    if (this.bytes > LIMITS.sourceBytes) {
      throw new LimitError(
        `The source exceeds the limit of ${formatMebibytes(LIMITS.sourceBytes)}`,
      );
    }
    // Pipes and devices have no size.
    const bytes = size
      ? orExplain(path, () => readFileSync(target))
      : await readWithinLimit(createReadStream(target), path).catch(error => {
          throw error instanceof SourceError ? error : unreadable(path, error);
        });
    try {
      const objects = await parseManifestsWithin(this.budget, bytes, path);
      if (!objects.length) this.skip(path, 'holds no Kubernetes object');
      for (const object of objects) this.state.objects.push(object);
    } catch (error) {
      // Other tools' files have tags, templates and comments of their own. Any other fault may hide a manifest.
      const text =
        error instanceof YamlSyntaxError ? decodeText(bytes, path) : '';
      const isForeign = OTHER_DIALECT.test(text) && !TYPE_FIELD.test(text);
      if (named || !isForeign) throw error;
      this.skip(path, 'not valid YAML, and has no apiVersion or kind');
    }
  }

  private skip(file: string, reason: string): void {
    this.state.skippedFiles.push({ file, reason });
  }
}

/**
 * Reads the manifests in a file or, recursively, a folder. With `checkout`, the path is relative to
 * that folder and no link may lead out of it.
 *
 * @public
 */
export async function readManifests(
  path: string,
  { checkout }: { checkout?: string } = {},
): Promise<DesiredState> {
  const reader = new FolderReader(checkout && realpathSync.native(checkout));
  await reader.read(path, { named: true });
  return requireObjects(reader.state, path);
}

function orExplain<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw unreadable(path, error as NodeJS.ErrnoException);
  }
}

function unreadable(
  path: string,
  { code }: NodeJS.ErrnoException,
): SourceError {
  return new SourceError(
    code === 'ENOENT' || code === 'ENOTDIR'
      ? `${path} does not exist`
      : `Cannot read ${path} (${code})`,
  );
}
