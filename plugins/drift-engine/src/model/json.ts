/**
 * A value of a Kubernetes object. Integers beyond 2^53 are `bigint`.
 *
 * @public
 */
export type Json = null | boolean | number | bigint | string | Json[] | JsonMap;

/** @public */
export interface JsonMap {
  [key: string]: Json | undefined;
}

export function isMap(value: unknown): value is JsonMap {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads own keys only, since users may name a key `constructor`. */
export function get(
  value: Json | undefined,
  ...keys: string[]
): Json | undefined {
  let current = value;
  for (const key of keys) {
    if (!isMap(current) || !Object.hasOwn(current, key)) return undefined;
    current = current[key];
  }
  return current ?? undefined;
}

export function getString(
  value: Json | undefined,
  ...keys: string[]
): string | undefined {
  const found = get(value, ...keys);
  return typeof found === 'string' ? found : undefined;
}

export function getList(value: Json | undefined, ...keys: string[]): Json[] {
  const found = get(value, ...keys);
  return Array.isArray(found) ? found : [];
}

export function exactInteger(value: bigint): number | bigint {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

/** `JSON.parse` that keeps 64-bit integers exact. */
export function parseJson(text: string): Json {
  // A reviver is several times slower, and few documents need it.
  if (!/[:[,]\s*-?\d{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_key, value: Json, context?: { source?: string }) =>
    typeof value === 'number' &&
    !Number.isSafeInteger(value) &&
    /^-?\d{16,19}$/.test(context?.source ?? '')
      ? BigInt(context!.source!)
      : value,
  );
}

/** Text that is equal for equal values, whatever their key order. */
export function canonicalText(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(canonicalText).join(',')}]`;
  if (isMap(value)) {
    const entries = Object.keys(value)
      .filter(key => value[key] !== undefined)
      .sort()
      .map(key => `${JSON.stringify(key)}:${canonicalText(value[key])}`);
    return `{${entries.join(',')}}`;
  }
  return typeof value === 'string' ? JSON.stringify(value) : String(value);
}

export function isEqual(a: Json | undefined, b: Json | undefined): boolean {
  return (
    a === b || (typeof a === 'object' && canonicalText(a) === canonicalText(b))
  );
}

/**
 * The texts and numbers in a value, at any depth.
 *
 * @public
 */
export function leavesOf(value: Json | undefined): string[] {
  if (typeof value === 'object')
    return Object.values(value ?? {}).flatMap(leavesOf);
  return value === undefined || value === '' || typeof value === 'boolean'
    ? []
    : [String(value)];
}

/** Null, or a map or list that holds nothing. */
export const isEmpty = (value: Json | undefined) =>
  typeof value === 'object' && !Object.keys(value ?? {}).length;
