import { copyFile, link, mkdir } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import type { Tree } from '../render/host';
import { withScratch } from '../render/runTool';
import { listFiles } from './listFiles';
import { type Packing, compilePacking } from './sourceIgnore';

/** A tree over a folder that lasts while `use` runs. */
export function withTemporaryTree<T>(
  id: string,
  use: (tree: Tree, folder: string) => Promise<T>,
): Promise<T> {
  return withScratch(folder =>
    use({ id, withFiles: read => read(folder) }, folder),
  );
}

/**
 * The files that source-controller would pack: no links, and nothing that is ignored. Each is laid out
 * when it is first read, so that a render rests on no more of the repository than it needs.
 */
export function withArtifact<T>(
  repository: Tree,
  packing: Packing,
  use: (artifact: Tree) => Promise<T>,
): Promise<T> {
  const isPacked = compilePacking(packing);
  const seen = new Set<string>();
  return withScratch(folder => {
    const layOut = (path: string) =>
      repository.withFiles(async checkout => {
        for (const file of await listFiles(checkout, path)) {
          if (seen.has(file)) continue;
          seen.add(file);
          if (!isPacked(file)) continue;
          const [from, to] = [join(checkout, file), join(folder, file)];
          await mkdir(dirname(to), { recursive: true });
          // Git replaces a file and never rewrites it, so a hard link is as good as a copy.
          await link(from, to).catch(() => copyFile(from, to));
        }
      }, path);
    return use({
      id: `artifact of ${repository.id}`,
      async withFiles(read, path = '.') {
        await layOut(`.${posix.join('/', path)}`);
        return read(folder);
      },
    });
  });
}
