const UNITS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };

export function parseInterval(text: string): number {
  return parseInt(text, 10) * UNITS[text.slice(-1) as keyof typeof UNITS];
}

export function formatInterval(milliseconds: number): string {
  const [unit, size] = Object.entries(UNITS).find(
    ([, length]) => milliseconds % length === 0,
  ) ?? ['ms', 1];
  return `${milliseconds / size}${unit}`;
}

const WORDS = {
  d: 'day',
  h: 'hour',
  m: 'minute',
  s: 'second',
  ms: 'millisecond',
};

/** Such as `7 days`. */
export const describeInterval = (milliseconds: number) =>
  formatInterval(milliseconds).replace(
    /(\d+)([a-z]+)/,
    (_match, amount, unit: keyof typeof WORDS) =>
      `${amount} ${WORDS[unit]}${amount === '1' ? '' : 's'}`,
  );
