import type { Tree } from 'backstage-plugin-drift-engine';

/** What one render has read of a tree. A commit elsewhere in a monorepo leaves that as it is. */
export class TreeReads {
  /** The given tree, for the render to read. */
  readonly tree: Tree;
  /** By path. Absent for a tree that cannot tell what a path holds. */
  private readonly prints?: Map<string, string>;
  /** Of the latest tree that is known to hold the same. */
  private checkedId: string;

  constructor(tree: Tree) {
    this.tree = tree;
    this.checkedId = tree.id;
    if (!tree.fingerprint) return;
    const fingerprint = tree.fingerprint.bind(tree);
    const prints = (this.prints = new Map());
    this.tree = {
      ...tree,
      async withFiles(read, path = '.') {
        prints.set(path, await fingerprint(path));
        return tree.withFiles(read, path);
      },
    };
  }

  async standsIn(later: Tree): Promise<boolean> {
    if (later.id === this.checkedId) return true;
    if (!this.prints) return false;
    for (const [path, print] of this.prints)
      if ((await later.fingerprint?.(path)) !== print) return false;
    this.checkedId = later.id;
    return true;
  }
}
