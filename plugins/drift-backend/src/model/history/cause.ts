import type { Difference } from 'backstage-plugin-drift-common';
import type { HashedFinding, StoredFinding } from '../finding';
import { keyOf } from './gitChanges';
import { type Circumstances, isDeployed } from './resolution';
import { isDeployedRevision, isSameRevision } from './revisions';

/** What blamed a hand goes with the blame. */
const asRelease = ({ detail, ...difference }: Difference): Difference => ({
  ...difference,
  ...(difference.cause !== 'live-edit' && detail && { detail }),
  cause: 'git-change',
});

/**
 * Decides a finding's cause. The comparison only says who wrote the value; this weighs that against
 * Git's history, Drift's own writes and what earlier checks saw.
 */
export function withCause(
  { liveHash, ...seen }: HashedFinding,
  stored: StoredFinding | undefined,
  { before, result, trace, gitChanges, ownWrites }: Circumstances,
): Difference {
  const fromGit = gitChanges?.get(keyOf({ ...seen.difference, liveHash }));
  const difference: Difference = fromGit
    ? { ...asRelease(seen.difference), ...fromGit }
    : seen.difference;
  const was = stored?.difference;
  const isSameLive = stored?.liveHash === liveHash;
  // The deployment of one commit may leave the next one still waiting.
  if (
    was?.cause === 'git-change' &&
    (isSameLive || isDeployed(difference, trace))
  )
    return {
      ...asRelease(difference),
      commit: was.commit ?? difference.commit,
    };
  // A manager's time moves with each of its writes to the object; the first seen is this field's.
  if (
    was &&
    isSameLive &&
    was.manager === difference.manager &&
    was.cause !== 'unknown'
  )
    return { ...difference, cause: was.cause, writtenAt: was.writtenAt };
  if (difference.cause !== 'unknown' || isSameLive) return difference;
  if (difference.path.length && ownWrites.leftBehind(difference))
    return { ...difference, cause: 'git-change' };
  // Argo CD and Flux also render from settings of their own, which the commit does not pin.
  const isSourceUnchanged =
    result?.revision !== undefined &&
    isSameRevision(result, before?.result) &&
    !result.deployer;
  // A deployment tool's write may be a release that Git has and the last poll had not.
  const mayBeRelease =
    isDeployed(difference, trace) &&
    !isDeployedRevision(result, before?.result ?? {});
  return isSourceUnchanged && !mayBeRelease
    ? { ...difference, cause: 'live-edit' }
    : difference;
}
