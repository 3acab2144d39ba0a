import type { EntityStatus, Finding } from 'backstage-plugin-drift-common';
import { isRelease } from './edits';

const versionOf = ({ id, changedAt }: Finding) => `${id} ${changedAt}`;

/** What a banner rests on. */
export interface Grounds {
  /** The findings when its action began. */
  before: Finding[];
  /** The action brings a change back, so a new one does not outdate it. */
  bringsBack?: boolean;
  /** The findings or lost hotfixes that it says something is still to happen to. */
  awaited?: string[];
}

/** Whether the banner of an action is still true. */
export function stillHolds(
  { before, bringsBack, awaited }: Grounds,
  { findings, lostHotfixes = [] }: EntityStatus,
): boolean {
  const known = new Set(before.map(versionOf));
  const hasNewChange = findings.some(
    finding => !isRelease(finding) && !known.has(versionOf(finding)),
  );
  if (hasNewChange && !bringsBack) return false;
  return (
    !awaited?.length ||
    [...findings, ...lostHotfixes].some(({ id }) => awaited.includes(id))
  );
}
