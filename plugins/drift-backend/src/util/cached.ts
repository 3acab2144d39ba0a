/** Keeps a value for a while. A failure is not kept. */
export function cached<T>(
  lifetimeMs: number,
  load: () => Promise<T>,
): () => Promise<T> {
  let entry: { value: Promise<T>; until: number } | undefined;
  return () => {
    if (!entry || entry.until <= Date.now()) {
      entry = { value: load(), until: Date.now() + lifetimeMs };
      entry.value.catch(() => (entry = undefined));
    }
    return entry.value;
  };
}
