import { posix } from 'node:path';

const LINK_MODE = '120000';
const SUBMODULE_MODE = '160000';

/** What one commit holds at each path, from `git ls-tree -r -t -z`. */
export class TreeListing {
  /** The commit of each submodule, by its path. */
  readonly submodules = new Map<string, string>();
  private readonly entries = new Map<string, string>();
  /** Links, and the folders above them. */
  private readonly linked = new Set<string>();

  constructor(
    private readonly commit: string,
    output: string,
  ) {
    for (const line of output.split('\0').filter(Boolean)) {
      const tab = line.indexOf('\t');
      const path = line.slice(tab + 1);
      this.entries.set(path, line.slice(0, tab));
      if (line.startsWith(SUBMODULE_MODE))
        this.submodules.set(path, line.slice(0, tab).split(' ')[2]);
      if (line.startsWith(LINK_MODE))
        for (const above of lineageOf(path)) this.linked.add(above);
    }
  }

  /** Equal for equal content at and below a path. Where a link could lead elsewhere, it is the commit. */
  fingerprint(given: string): string {
    const path = posix.join('.', given).replace(/\/$/, '');
    const isReachedByLink = lineageOf(path).some(above =>
      this.entries.get(above)?.startsWith(LINK_MODE),
    );
    if (path === '.' || isReachedByLink || this.linked.has(path))
      return this.commit;
    // Attributes, such as line endings, change what is checked out below their folder.
    const attributes = lineageOf(path).map(above =>
      posix.join(above, '../.gitattributes'),
    );
    return [path, ...attributes].map(name => this.entries.get(name)).join();
  }
}

function lineageOf(path: string): string[] {
  return path
    .split('/')
    .map((_, index, names) => names.slice(0, index + 1).join('/'));
}
