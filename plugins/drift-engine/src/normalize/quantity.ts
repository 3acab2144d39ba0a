const QUANTITY =
  /^([+-]?)(\d{0,40})(?:\.(\d{0,40}))?(?:([KMGTPE]i)|([numkMGTPE])|[eE]([+-]?\d{1,2}))?$/;
const DECIMAL_EXPONENTS: Record<string, number> = {
  n: -9,
  u: -6,
  m: -3,
  k: 3,
  M: 6,
  G: 9,
  T: 12,
  P: 15,
  E: 18,
};

const power = (base: number, exponent: number) =>
  BigInt(base) ** BigInt(exponent);

/** The amount in units of 10^`scale`, rounded away from zero as the API server does. */
function parseQuantity(text: string, scale = -9): bigint | undefined {
  const match = QUANTITY.exec(text.trim());
  if (!match) return undefined;
  const [, sign, whole, fraction = '', binary, decimal, exponent] = match;
  if (!whole && !fraction) return undefined;
  const digits =
    BigInt(whole + fraction) *
    power(1024, binary ? 'KMGTPE'.indexOf(binary[0]) + 1 : 0);
  const shift =
    (decimal ? DECIMAL_EXPONENTS[decimal] : Number(exponent ?? 0)) -
    fraction.length -
    scale;
  const divisor = power(10, Math.max(0, -shift));
  const amount =
    (digits * power(10, Math.max(0, shift)) + divisor - BigInt(1)) / divisor;
  return sign === '-' ? -amount : amount;
}

/** Whether the server could store `desired` as `live`. It rounds resource lists up to thousandths. */
export function isSameQuantity(
  desired: string,
  live: string,
  roundsToMilli: boolean,
): boolean {
  const stored = parseQuantity(live);
  const exact = parseQuantity(desired);
  if (stored === undefined || exact === undefined) return false;
  return (
    stored === exact ||
    (roundsToMilli && stored === parseQuantity(desired, -3)! * power(10, 6))
  );
}
