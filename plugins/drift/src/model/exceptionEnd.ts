import { DateTime, Duration } from 'luxon';

const DEFAULT_DURATION_MS = Duration.fromObject({ days: 7 }).toMillis();
export const USUAL_PAUSE_MS = Duration.fromObject({ hours: 4 }).toMillis();

/** The value of a `datetime-local` input, rounded down to the minute. */
export function toInputValue(epochMs: number): string {
  return DateTime.fromMillis(epochMs).toFormat("yyyy-MM-dd'T'HH:mm", {
    locale: 'en-US',
  });
}

/** A renewal runs on from `after`, the end of what it renews. */
export function defaultEnd(
  now: number,
  maxDurationMs: number,
  {
    usualDurationMs = DEFAULT_DURATION_MS,
    after,
  }: { usualDurationMs?: number; after?: string },
): string {
  const start = after ? Math.max(now, Date.parse(after)) : now;
  return toInputValue(Math.min(start + usualDurationMs, now + maxDurationMs));
}

export function describeDuration(durationMs: number): string {
  const parts = Duration.fromMillis(durationMs)
    .shiftTo('days', 'hours', 'minutes', 'seconds')
    .toObject();
  const nonZero = Object.entries(parts).filter(([, amount]) => amount);
  return Duration.fromObject(Object.fromEntries(nonZero), {
    locale: 'en-US',
  }).toHuman();
}

/** Reads the input's local time, and checks it against the admin's cap. */
export function parseEnd(
  input: string,
  now: number,
  maxDurationMs: number,
): { expiresAt?: string; problem?: string } {
  const end = DateTime.fromISO(input);
  if (!end.isValid) return { problem: 'Enter a date and a time.' };
  if (end.toMillis() <= now) return { problem: 'Choose a time in the future.' };
  if (end.toMillis() > now + maxDurationMs) {
    return {
      problem: `An exception can last at most ${describeDuration(maxDurationMs)}.`,
    };
  }
  return { expiresAt: end.toUTC().toISO() };
}
