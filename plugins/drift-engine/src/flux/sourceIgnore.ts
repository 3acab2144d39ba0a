import { posix } from 'node:path';
import { readTreeFile } from '../render/files';
import type { Tree } from '../render/host';
import type { SourceAccess } from '../sources/deployment';
import type { GitSource } from './gitRepository';
import { compileIgnorePattern } from './ignorePattern';
import { isInside, listFiles } from './listFiles';

const VCS_FILES = '.git/ .gitignore .gitmodules .gitattributes';
const DEFAULT_EXCLUSIONS = `*.jpg *.jpeg *.gif *.png *.wmv *.flv *.tar.gz *.zip
  .github/ .circleci/ .travis.yml .gitlab-ci.yml appveyor.yml .drone.yml
  cloudbuild.yaml codeship-services.yml codeship-steps.yml
  .goreleaser.yml .sops.yaml .flux.yaml`;
const MOST_SEARCHES_KEPT = 32;

interface IgnoreText {
  folder: string;
  text: string;
}

/** Which files of a repository source-controller packs. Plain data, so that it can be part of a key. */
export interface Packing {
  sparseCheckout: string[];
  /** Lowest first. */
  ignore: IgnoreText[];
}

/** All targets of a repository share the search of a commit. */
const searches = new Map<string, Promise<IgnoreText[]>>();

/** A `.sourceignore` anywhere ends the default exclusions everywhere, so each commit is searched whole. */
export async function readPacking(
  repository: Tree,
  { ignore = '', sparseCheckout }: GitSource,
  context: Pick<SourceAccess, 'memo'>,
): Promise<Packing> {
  const key = JSON.stringify(['.sourceignore', repository.id, sparseCheckout]);
  const inFiles = await context.memo(key, () => {
    const search =
      searches.get(key) ?? readIgnoreFiles(repository, sparseCheckout);
    searches.set(key, search);
    if (searches.size > MOST_SEARCHES_KEPT)
      searches.delete(searches.keys().next().value!);
    search.catch(() => searches.delete(key));
    return search;
  });
  return {
    sparseCheckout,
    ignore: [...inFiles, { folder: '.', text: ignore }],
  };
}

export function compilePacking({
  sparseCheckout,
  ignore,
}: Packing): (file: string) => boolean {
  const written = ignore.flatMap(toPatterns);
  const builtIn = (names: string) =>
    toPatterns({ folder: '.', text: names.replace(/\s+/g, '\n') });
  // Any pattern of one's own takes the place of the defaults.
  const patterns = [
    ...builtIn(VCS_FILES),
    ...(written.length ? written : builtIn(DEFAULT_EXCLUSIONS)),
  ];
  return file =>
    isCheckedOut(file, sparseCheckout) &&
    !patterns.findLast(({ matches }) => matches(file))?.excludes;
}

function isCheckedOut(file: string, folders: string[]): boolean {
  return !folders.length || folders.some(folder => isInside(file, folder));
}

async function readIgnoreFiles(tree: Tree, sparseCheckout: string[]) {
  const found: IgnoreText[] = [];
  for (const file of await tree.withFiles(checkout => listFiles(checkout)))
    if (
      posix.basename(file) === '.sourceignore' &&
      isCheckedOut(file, sparseCheckout)
    )
      found.push({
        folder: posix.dirname(file),
        text: (await readTreeFile(tree, file)) ?? '',
      });
  return found;
}

/** One matcher a line: unlike Git, Flux lets `!` bring back a file below an excluded folder. */
function toPatterns({ folder, text }: IgnoreText) {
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
