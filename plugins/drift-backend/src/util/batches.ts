// Keeps a request to the catalog or the permission backend under their limit on bodies.
export const BATCH_SIZE = 200;

/** Runs `work` on one batch after the other, and joins the results. */
export async function inBatches<Item, Result>(
  items: Item[],
  work: (batch: Item[]) => Promise<Result[]>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += BATCH_SIZE)
    results.push(...(await work(items.slice(start, start + BATCH_SIZE))));
  return results;
}
