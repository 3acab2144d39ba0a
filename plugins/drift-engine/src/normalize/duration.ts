const UNIT_NANOSECONDS: Record<string, number> = {
  ns: 1,
  us: 1e3,
  µs: 1e3,
  ms: 1e6,
  s: 1e9,
  m: 6e10,
  h: 3.6e12,
};
const PART = /(\d+(?:\.\d+)?)(ns|us|µs|ms|s|m|h)/gy;

/**
 * A duration as Go writes it, in nanoseconds.
 *
 * @public
 */
export function parseDuration(text: string): number | undefined {
  const parts = [...text.matchAll(PART)];
  if (!text || parts.map(([part]) => part).join('') !== text) return undefined;
  return parts.reduce(
    (sum, [, amount, unit]) =>
      sum + Math.round(Number(amount) * UNIT_NANOSECONDS[unit]),
    0,
  );
}

/** Go programs write `1h` back as `1h0m0s`. */
export function isSameDuration(a: unknown, b: unknown): boolean {
  if (typeof a !== 'string' || typeof b !== 'string') return false;
  const duration = parseDuration(a);
  return duration !== undefined && duration === parseDuration(b);
}
