import type { PeriodReport } from 'backstage-plugin-drift-common';

/** Rounded down, so that only an unbroken watch reads as 100%. */
export const percent = (share: number) =>
  `${Math.floor(share * 1000 + 1e-6) / 10}%`;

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
