import type { PeriodReport } from 'backstage-plugin-drift-common';

/** Only an unbroken watch reads as 100%, and only none at all as 0%. */
export function percent(share: number): string {
  const tenths = Math.floor(share * 1000 + 1e-6);
  return share > 0 && tenths === 0 ? 'Under 0.1%' : `${tenths / 10}%`;
}

/** As things stood at the period's end, whatever came after it. */
export function splitReport({ to, changes }: PeriodReport) {
  const open = changes.filter(
    ({ endedAt }) => !endedAt || Date.parse(endedAt) > Date.parse(to),
  );
  const ended = changes.filter(change => !open.includes(change));
  const approved = changes.filter(({ exceptions }) =>
    exceptions.some(
      ({ kind, from }) =>
        kind !== 'pause' && Date.parse(from) <= Date.parse(to),
    ),
  );
  return {
    open,
    ended,
    approved,
    lost: ended.filter(({ lost }) => lost),
  };
}
