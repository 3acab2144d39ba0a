import { type Json, type JsonMap, get, isEqual, isMap } from '../model/json';

/**
 * The JSON merge patch that turns one object into another.
 *
 * @public
 */
export function mergePatch(from: JsonMap, to: JsonMap): JsonMap {
  const keys = [...new Set([...Object.keys(from), ...Object.keys(to)])];
  const patch: JsonMap = Object.fromEntries(
    keys.flatMap((key): Array<[string, Json]> => {
      const [before, after] = [get(from, key), get(to, key)];
      if (isEqual(before, after)) return [];
      // Labels and annotations hold keys that the comparison leaves out, so they go one by one.
      const kept = after ?? (/^(labels|annotations)$/.test(key) ? {} : null);
      const isNested = isMap(before) && isMap(kept);
      return [[key, isNested ? mergePatch(before, kept) : kept]];
    }),
  );
  // The server fills an unset `serviceAccountName` from its old alias.
  if (patch.serviceAccountName === null && from.containers)
    patch.serviceAccount = null;
  return patch;
}

/** Whether two objects agree on all that a patch would set. */
export function agreeUnder(
  patch: Json | undefined,
  a: Json | undefined,
  b: Json | undefined,
): boolean {
  return isMap(patch)
    ? Object.keys(patch).every(key =>
        agreeUnder(patch[key], get(a, key), get(b, key)),
      )
    : isEqual(a, b);
}
