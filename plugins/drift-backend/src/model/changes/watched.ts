/** A time through which a target's checks worked. */
export interface WatchedSpan {
  entityRef: string;
  target: string;
  cluster?: string;
  namespace?: string;
  since: string;
  until: string;
}

/** The part of a period that some spans cover. They do not overlap. */
export function shareOf(
  spans: Array<Pick<WatchedSpan, 'since' | 'until'>>,
  period: { from: string; to: string },
): number {
  const [from, to] = [period.from, period.to].map(Date.parse);
  const covered = spans
    .map(
      ({ since, until }) =>
        Math.min(Date.parse(until), to) - Math.max(Date.parse(since), from),
    )
    .reduce((sum, length) => sum + Math.max(length, 0), 0);
  return to > from ? covered / (to - from) : 0;
}
