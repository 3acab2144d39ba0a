import type { Difference } from 'backstage-plugin-drift-common';
import { isDeepStrictEqual } from 'node:util';
import type { HashedFinding, StoredFinding } from '../finding';
import type { Circumstances } from './resolution';
import { isSameRevision } from './revisions';

/** `description`: the same values, described otherwise. */
export type News = 'none' | 'description' | 'desired' | 'live';

/** What is new about a finding since it was stored. */
export function newsOf(
  { liveHash, difference }: HashedFinding,
  stored: StoredFinding | undefined,
  circumstances: Circumstances,
): News {
  if (stored?.liveHash !== liveHash) return 'live';
  if (!wantsSame(stored.difference, difference, circumstances))
    return 'desired';
  return JSON.stringify(difference) === JSON.stringify(stored.difference)
    ? 'none'
    : 'description';
}

/** Whether a live value that was stored has turned out to hold a credential. */
export const isNewlyMasked = (
  { liveHash, difference }: HashedFinding,
  stored: StoredFinding,
) =>
  stored.liveHash === liveHash &&
  Boolean(difference.masked) &&
  !isDeepStrictEqual(stored.difference.live, difference.live);

/** What is hidden can change while the source does not, as when a Secret appears. */
function wantsSame(
  was: Difference,
  is: Difference,
  { before, result }: Circumstances,
): boolean {
  return (
    was.type === is.type &&
    (JSON.stringify(was.desired) === JSON.stringify(is.desired) ||
      (Boolean(was.masked || is.masked) &&
        isSameRevision(result, before?.result)))
  );
}
