import type { PeriodReport } from 'backstage-plugin-drift-common';

/** Only an unbroken watch reads as 100%, and only none at all as 0%. */
export function percent(share: number): string {
  const tenths = Math.floor(share * 1000 + 1e-6);
  return share > 0 && tenths === 0 ? 'Under 0.1%' : `${tenths / 10}%`;
}

/** A change that ended after the period was open at its end. */
export function splitReport({ to, changes }: PeriodReport) {
  const open = changes.filter(
    ({ endedAt }) => !endedAt || Date.parse(endedAt) > Date.parse(to),
  );
  return {
    open,
    ended: changes.filter(change => !open.includes(change)),
    approved: changes.filter(({ approvedBy }) => approvedBy.length > 0),
    lost: changes.filter(({ lost }) => lost),
  };
}
