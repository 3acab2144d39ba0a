export function pageOf<Item>(
  items: Item[],
  query: { cursor?: string; limit: number },
) {
  const start = Number(query.cursor ?? 0);
  const end = start + query.limit;
  return {
    items: items.slice(start, end),
    nextCursor: end < items.length ? String(end) : undefined,
  };
}

/** Whether a filter is absent, or wants one of the values. */
export const passes = (
  wanted: string[] | undefined,
  ...values: Array<string | undefined>
) => !wanted || wanted.some(value => values.includes(value));
/** Keeps the order of the items, and of the keys as they first appear. */
export function groupBy<Item>(
  items: Iterable<Item>,
  keyOf: (item: Item) => string,
): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return groups;
}
