import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { LimitError, SourceError } from '../model/errors';
import type { DeclaredObject } from '../sources/desiredState';
import { parseManifests } from '../sources/manifests';
import { Stage, locate, withinTree } from './Stage';
import type { Tree } from './host';
import { runTool, withScratch } from './runTool';

export interface JsonnetVariable {
  name: string;
  value: string;
  code?: boolean;
}

export interface JsonnetRequest {
  tree: Tree;
  file: string;
  /** Folders in the tree to import from. The last wins. */
  libraries: string[];
  extVars: JsonnetVariable[];
  tlas: JsonnetVariable[];
}

// A comment line is passed over only as far as it could not be ending a string or a block comment.
const COMMENT_LINE = /(?<![^\n])[ \t]*(?:\/\/|#)[^\n'"*]*/;
const IMPORT =
  /(?<![A-Za-z_])import(str|bin)?\s*(?=#|\/[/*]|@?(["'])([^]*?)(?:\2(\2)?|$))/;
const TOKEN = new RegExp(`${COMMENT_LINE.source}|${IMPORT.source}`, 'g');
const INNER_PARENT = /(^|\/)(?!\.\.?\/)[^/]+\/+(\.\/+)*\.\.(\/|$)/;
const LONGEST_PATH = 4096;
const MOST_CLIMBS = 32;
const MOST_LOOKUPS = 100_000;

/**
 * Jsonnet imports only literal paths. This finds all that looks like an import, even inside a string,
 * so that no difference from the program's own lexer can hide one.
 */
function importsOf(code: string, origin: string) {
  return [...code.matchAll(TOKEN)]
    .filter(([text]) => text.startsWith('import'))
    .map(([, asData, , path, doubledQuote]) => {
      if (
        path === undefined ||
        doubledQuote ||
        path.length > LONGEST_PATH ||
        /[\\\0]/.test(path) ||
        INNER_PARENT.test(path)
      )
        throw new SourceError(
          `${origin}: write each import as a plain path, with no comment before it, no escape, and .. only at its start`,
        );
      return { path, isCode: !asData };
    });
}

/** Copies a file and all that it may import. */
class ImportCopier {
  private readonly stage = new Stage();
  private readonly copied = new Set<string>();
  private readonly scanned = new Set<string>();
  private lookups = 0;

  constructor(
    private readonly tree: Tree,
    private readonly root: string,
    private readonly libraries: string[],
  ) {}

  /** Tells whether the file exists. */
  async copy(file: string, isCode: boolean): Promise<boolean> {
    const place = join(this.root, file);
    if (!this.copied.has(file)) {
      const exists = await this.tree.withFiles(async checkout => {
        const source = locate(checkout, file);
        if (!source || !(await stat(source)).isFile()) return false;
        await this.stage.copy(checkout, file, place);
        return true;
      }, file);
      if (!exists) return false;
      this.copied.add(file);
    }
    if (isCode && !this.scanned.has(file)) {
      this.scanned.add(file);
      const bytes = await readFile(place);
      // The program might read a malformed sequence as a dot or a slash.
      if (!isUtf8(bytes)) throw new SourceError(`${file} is not UTF-8`);
      await this.follow(String(bytes), file, posix.dirname(file));
    }
    return true;
  }

  /** Code without a `folder` comes from an option. */
  async follow(code: string, origin: string, folder?: string): Promise<void> {
    for (const { path, isCode } of importsOf(code, origin)) {
      if (posix.isAbsolute(path))
        throw new SourceError(`${path} leads out of the repository`);
      const climbs = path.split('/').filter(name => name === '..').length;
      if (climbs > (folder ? MOST_CLIMBS : 0))
        throw new SourceError(
          `${origin}: an import cannot climb as ${path} does`,
        );
      let isFound = false;
      // Every place counts, since the program goes on to the next whenever it cannot open one.
      for (const base of [folder ?? [], this.libraries].flat()) {
        if (++this.lookups > MOST_LOOKUPS)
          throw new LimitError(
            `${origin}: the imports exceed the limit of ${MOST_LOOKUPS} places to look in`,
          );
        const file = posix.join(base, path);
        if (!/^\.\.(\/|$)/.test(file) && (await this.copy(file, isCode)))
          isFound = true;
      }
      // The program would go on to the system's own library folders.
      if (climbs && !isFound)
        throw new SourceError(
          `${origin} imports ${path}, which does not exist in the repository`,
        );
    }
  }
}

/** Evaluates with the real jsonnet, which gets no file outside the tree. */
export function renderJsonnet({
  tree,
  file,
  libraries: written,
  extVars,
  tlas,
}: JsonnetRequest): Promise<DeclaredObject[]> {
  return withScratch(async scratch => {
    // An import that climbs out of the copy finds only empty folders, and cannot name the way back in.
    const root = `${'_/'.repeat(MOST_CLIMBS)}${randomUUID()}`;
    const libraries = written.map(path => withinTree('.', path));
    const copier = new ImportCopier(tree, join(scratch, root), libraries);
    await copier.copy(file, true);
    for (const { name, value, code } of [...extVars, ...tlas]) {
      // The program takes any argument that starts with a dash for flags.
      if (!/^[^-=\0][^=\0]*$/.test(name) || value.includes('\0'))
        throw new SourceError(
          `The Jsonnet variable ${JSON.stringify(name)} is not valid`,
        );
      if (code) await copier.follow(value, `The Jsonnet variable ${name}`);
    }
    const flags = (kind: string, variables: JsonnetVariable[]) =>
      variables.flatMap(({ name, value, code }) => [
        `--${kind}-${code ? 'code' : 'str'}`,
        `${name}=${value}`,
      ]);
    const output = await runTool(
      'jsonnet',
      [
        ...libraries.flatMap(path => ['--jpath', join(root, path)]),
        ...flags('ext', extVars),
        ...flags('tla', tlas),
        join(root, file),
      ],
      { scratch },
    ).catch(error => {
      throw new SourceError(error.message.replaceAll(`${root}/`, ''));
    });
    return parseManifests(output, file).map(({ manifest }) => ({
      manifest,
      origin: file,
    }));
  });
}
