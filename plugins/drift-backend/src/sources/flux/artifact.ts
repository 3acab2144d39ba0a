import { copyFile, link, mkdir, readdir } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import {
  type Tree,
  readTreeFile,
  withScratch,
} from 'backstage-plugin-drift-engine';
import type { GitSource } from './gitRepository';
import { compileIgnorePattern } from './ignorePattern';

const VCS_FILES = '.git/ .gitignore .gitmodules .gitattributes';
const DEFAULT_EXCLUSIONS = `*.jpg *.jpeg *.gif *.png *.wmv *.flv *.tar.gz *.zip
  .github/ .circleci/ .travis.yml .gitlab-ci.yml appveyor.yml .drone.yml
  cloudbuild.yaml codeship-services.yml codeship-steps.yml
  .goreleaser.yml .sops.yaml .flux.yaml`;

/** A tree over a folder that lasts while `use` runs. */
export function withTemporaryTree<T>(
  id: string,
  use: (tree: Tree, folder: string) => Promise<T>,
): Promise<T> {
  return withScratch(folder =>
    use({ id, withFiles: read => read(folder) }, folder),
  );
}

/** Lays out the files that source-controller would pack: no links, and nothing that is ignored. */
export function withArtifact<T>(
  repository: Tree,
  source: Pick<GitSource, 'ignore' | 'sparseCheckout'>,
  use: (artifact: Tree, files: string[]) => Promise<T>,
): Promise<T> {
  return withTemporaryTree(
    `artifact of ${repository.id}`,
    async (artifact, folder) => {
      const all = await repository.withFiles(checkout => listFiles(checkout));
      const checkedOut = all.filter(file =>
        isCheckedOut(file, source.sparseCheckout),
      );
      const patterns = await readPatterns(
        repository,
        checkedOut,
        source.ignore,
      );
      const files = checkedOut.filter(
        file => !patterns.findLast(({ matches }) => matches(file))?.excludes,
      );
      await repository.withFiles(async checkout => {
        for (const parent of new Set(files.map(dirname)))
          await mkdir(join(folder, parent), { recursive: true });
        for (const file of files) {
          const [from, to] = [join(checkout, file), join(folder, file)];
          // Git replaces a file and never rewrites it, so a hard link is as good as a copy.
          await link(from, to).catch(() => copyFile(from, to));
        }
      });
      return use(artifact, files);
    },
  );
}

/** A folder's files come before those of its subfolders. */
async function listFiles(root: string, folder = ''): Promise<string[]> {
  const entries = await readdir(join(root, folder), { withFileTypes: true });
  const files = entries
    .filter(entry => entry.isFile())
    .map(({ name }) => posix.join(folder, name));
  const nested = [];
  for (const entry of entries)
    if (entry.isDirectory())
      nested.push(await listFiles(root, posix.join(folder, entry.name)));
  return [files, ...nested].flat();
}

export const isInside = (file: string, folder: string) =>
  posix.join('/', file).startsWith(posix.join('/', folder, '/'));

function isCheckedOut(file: string, folders: string[]): boolean {
  return !folders.length || folders.some(folder => isInside(file, folder));
}

async function readPatterns(tree: Tree, files: string[], fromSpec = '') {
  const written = [];
  for (const file of files)
    if (posix.basename(file) === '.sourceignore')
      written.push(
        ...toPatterns(
          (await readTreeFile(tree, file)) ?? '',
          posix.dirname(file),
        ),
      );
  written.push(...toPatterns(fromSpec));
  const builtIn = (names: string) => toPatterns(names.replace(/\s+/g, '\n'));
  // Any pattern of one's own takes the place of the defaults.
  return [
    ...builtIn(VCS_FILES),
    ...(written.length ? written : builtIn(DEFAULT_EXCLUSIONS)),
  ];
}

/** One matcher a line: unlike Git, Flux lets `!` bring back a file below an excluded folder. */
function toPatterns(text: string, folder = '.') {
  const prefix = folder === '.' ? '' : `${folder}/`;
  return text
    .split(/\r?\n/)
    .filter(line => line.trim() && !line.startsWith('#'))
    .map(line => {
      const matches = compileIgnorePattern(line.replace(/^!/, ''));
      return {
        excludes: !line.startsWith('!'),
        matches: (file: string) =>
          file.startsWith(prefix) && matches(file.slice(prefix.length)),
      };
    });
}
