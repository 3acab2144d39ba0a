import { cp, lstat, readdir, readlink } from 'node:fs/promises';
import { join, posix, relative } from 'node:path';
import { SourceError } from '../model/errors';
import { locate, withinTree } from './Stage';
import type { RenderHost, Submodule, Tree } from './host';
import { toHttpUrl } from './kustomize/remote';

const MOST_SUBMODULES = 50;

const holds = (folder: string, path: string) =>
  folder === '.' || `${path}/`.startsWith(`${folder}/`);

/** A relative URL starts at the repository's own. */
function resolveUrl(url: string, parent: string): string {
  const base = `${toHttpUrl(parent).replace(/\/$/, '')}/`;
  return /^\.\.?\//.test(url) && URL.canParse(base)
    ? new URL(url, base).href
    : url;
}

/** Fills in the submodules that a render reads, and only those, in a copy of the repository. */
export class SubmoduleMounts {
  /** After `close`, it is the given tree again. */
  readonly tree: Tree;
  private mounted = 0;

  static async of(
    tree: Tree,
    place: { url: string; folder: string; host: RenderHost },
  ): Promise<SubmoduleMounts> {
    const mounts = new SubmoduleMounts(tree, place.folder, place.host);
    await mounts.expect(tree, place.url, '.');
    return mounts;
  }

  private constructor(
    private readonly plain: Tree,
    private readonly folder: string,
    private readonly host: RenderHost,
    private waiting: Submodule[] = [],
  ) {
    this.tree = {
      ...plain,
      withFiles: async (read, path) => {
        const wanted = posix.join('.', path ?? '.');
        await this.mount(submodule => holds(submodule, wanted));
        return this.mounted ? read(folder) : plain.withFiles(read, path);
      },
    };
  }

  /** For a reader of all that is below a folder, through links too. `isWanted` takes a path from that folder. */
  async mountBelow(
    path: string,
    isWanted = (_name: string) => true,
  ): Promise<void> {
    if (!this.waiting.length) return;
    const root = withinTree('.', path);
    const linked = await this.tree.withFiles(
      checkout => linkTargets(checkout, root),
      root,
    );
    await this.mount(
      submodule =>
        (holds(root, submodule) && isWanted(posix.relative(root, submodule))) ||
        linked.some(
          target => holds(submodule, target) || holds(target, submodule),
        ),
    );
  }

  close(): void {
    this.waiting = [];
    this.mounted = 0;
  }

  private async expect(tree: Tree, url: string, at: string): Promise<void> {
    for (const submodule of (await tree.submodules?.()) ?? [])
      this.waiting.push({
        ...submodule,
        path: withinTree(at, submodule.path),
        url: resolveUrl(submodule.url, url),
      });
  }

  private async mount(isNeeded: (path: string) => boolean): Promise<void> {
    for (;;) {
      const next = this.waiting.find(({ path }) => isNeeded(path));
      if (!next) return;
      if (this.mounted === MOST_SUBMODULES)
        throw new SourceError(
          `The source reads more than the limit of ${MOST_SUBMODULES} submodules`,
        );
      const tree = await this.host.openRepository(next.url, next.commit);
      if (!this.mounted) await this.copy(this.plain, '.');
      await requireFreePlace(this.folder, next.path);
      await this.copy(tree, next.path);
      this.mounted++;
      this.waiting = this.waiting.filter(other => other !== next);
      await this.expect(tree, next.url, next.path);
    }
  }

  private copy(tree: Tree, path: string): Promise<void> {
    return tree.withFiles(checkout =>
      cp(checkout, join(this.folder, path), {
        recursive: true,
        verbatimSymlinks: true,
      }),
    );
  }
}

/** A malformed tree can put a link or files where a submodule is, and a copy would follow that link. */
async function requireFreePlace(folder: string, path: string): Promise<void> {
  const taken = new SourceError(
    `The place of the submodule ${path} holds a link or other files`,
  );
  let place = folder;
  for (const name of path.split('/')) {
    place = join(place, name);
    const entry = await lstat(place).catch(() => undefined);
    if (!entry) return;
    if (!entry.isDirectory()) throw taken;
  }
  if ((await readdir(place)).length) throw taken;
}

/** Where the links below a folder point, as paths in the checkout. */
async function linkTargets(checkout: string, path: string): Promise<string[]> {
  if (!locate(checkout, path)) return [];
  const entries = await readdir(join(checkout, path), {
    recursive: true,
    withFileTypes: true,
  }).catch(() => []);
  return Promise.all(
    entries
      .filter(entry => entry.isSymbolicLink())
      .map(async ({ parentPath, name }) =>
        posix.join(
          relative(checkout, parentPath),
          await readlink(join(parentPath, name)),
        ),
      ),
  );
}
