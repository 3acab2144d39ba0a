import { type FileEdit, withScratch } from 'backstage-plugin-drift-engine';
import type { GitTree } from 'backstage-plugin-drift-node';
import { cp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

export async function writeFiles(folder: string, files: FileEdit[]) {
  for (const { path, after } of files)
    await (after === undefined
      ? rm(join(folder, path))
      : writeFile(join(folder, path), after));
}

/** A copy of a tree with the files changed, which lasts while `use` runs. */
export function withEditedTree<T>(
  files: FileEdit[],
  use: (edit: (tree: GitTree) => Promise<GitTree>) => Promise<T>,
): Promise<T> {
  return withScratch(scratch => {
    const folder = join(scratch, 'edited');
    let copying: Promise<void> | undefined;
    return use(async tree => {
      await (copying ??= tree
        .withFiles(checkout =>
          cp(checkout, folder, { recursive: true, verbatimSymlinks: true }),
        )
        .then(() => writeFiles(folder, files)));
      return { ...tree, id: folder, withFiles: read => read(folder) };
    });
  });
}
