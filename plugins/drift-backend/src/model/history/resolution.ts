import type { Difference, JournalEntry } from 'backstage-plugin-drift-common';
import { type Tracer, resourceKey } from 'backstage-plugin-drift-engine';
import { MINUTE_MS, shift } from '../../util/durations';
import type { StoredFinding } from '../finding';
import type { StoredTarget, TargetResult } from '../target';
import type { GitChanges } from './gitChanges';
import type { OwnWrites } from './OwnWrites';
import { isDeployedRevision, isSameRevision } from './revisions';

// Argo CD heals within seconds, and Flux at its interval, which is often ten minutes.
const SELF_HEAL_WITHIN_MS = 11 * MINUTE_MS;
// A deployer's write that Git matches this soon was a release that beat the poll.
const POLL_LAG_MS = 5 * MINUTE_MS;
// A manager's time is cut to the second, and comes from another clock.
const CLOCK_MARGIN_MS = 2000;

type Ending = Pick<
  JournalEntry,
  'resolution' | 'resolvedBy' | 'lost' | 'comment'
>;

/** The check in which a finding ended or changed. */
export interface Circumstances {
  now: string;
  before?: StoredTarget;
  result?: TargetResult;
  /** Absent for a reported target, whose objects are not seen. */
  trace?: Tracer;
  /** Set in the first check of a new commit. */
  gitChanges?: GitChanges;
  ownWrites: OwnWrites;
}

/** How a finding that is gone came to end. It says no more than the evidence does. */
export function explainResolution(
  finding: StoredFinding,
  circumstances: Circumstances,
): Ending {
  const { result, trace } = circumstances;
  const { difference } = finding;
  const { type, resource, path, cause } = difference;
  const comment = result && whyLeftOut(difference, result);
  if (comment) return { resolution: 'not-compared', comment };
  if (difference.override) return { resolution: 'undone' };
  if (!trace) return {};

  const seen = trace(resource, path);
  if (type === 'unmanaged' || type === 'extraneous') {
    if (seen !== 'undeclared') return { resolution: 'adopted' };
    return { comment: 'It was deleted, or another source declares it' };
  }
  if (seen === 'absent') return { comment: 'The object was deleted' };
  if (seen === 'undeclared')
    return type === 'missing'
      ? { resolution: 'adopted' }
      : { resolution: 'not-compared', comment: 'Git no longer has the object' };
  if (seen.liveHash === finding.liveHash)
    return asSourceMoved(finding, circumstances);

  const writer = writerOf(finding, circumstances);
  const resolvedBy = writer?.manager;
  if (cause === 'git-change') return { resolution: 'deployed', resolvedBy };
  if (writer?.role !== 'deployer') return { resolution: 'undone', resolvedBy };
  // A deployer that replaces its own value rolls out a change of its settings.
  if (resolvedBy !== difference.manager && isSelfHeal(finding, circumstances))
    return { resolution: 'healed', resolvedBy };
  return isHotfix(difference)
    ? { resolution: 'overwritten', resolvedBy, lost: difference }
    : { resolution: 'deployed', resolvedBy };
}

/** A deployment that beats the poll of Git replaces a hotfix while the field still seems to differ. */
export function explainChange(
  before: StoredFinding,
  circumstances: Circumstances,
): Ending {
  const writer = writerOf(before, circumstances);
  return isHotfix(before.difference) &&
    writer?.role === 'deployer' &&
    writer.ownsField &&
    writer.manager !== before.difference.manager
    ? {
        resolution: 'overwritten',
        resolvedBy: writer.manager,
        lost: before.difference,
      }
    : {};
}

/** Whether a deployment tool wrote the live value. */
export function isDeployed({ resource, path }: Difference, trace?: Tracer) {
  const seen = trace?.(resource, path);
  return (
    typeof seen === 'object' &&
    seen.writer?.ownsField &&
    seen.writer.role === 'deployer'
  );
}

function isHotfix({ cause, path }: Difference): boolean {
  return cause === 'live-edit' && path.length > 0;
}

function writerOf(
  { difference: { resource, path } }: StoredFinding,
  { before, trace }: Circumstances,
) {
  const seen = trace?.(resource, path);
  const writer = typeof seen === 'object' ? seen.writer : undefined;
  // A removal records nobody, so only a write since the last check can have made it.
  const since = before?.resultAt && shift(before.resultAt, -CLOCK_MARGIN_MS);
  return writer?.ownsField || (since && (writer?.time ?? '') >= since)
    ? writer
    : undefined;
}

/** The live value is as it was. */
function asSourceMoved(
  { difference, changedAt }: StoredFinding,
  { now, before, result, trace }: Circumstances,
): Ending {
  if (isSameRevision(result, before?.result) && !result?.deployer)
    return { resolution: 'not-compared' };
  const wasReleasedFirst =
    difference.cause !== 'git-change' &&
    isDeployed(difference, trace) &&
    changedAt > shift(now, -POLL_LAG_MS);
  return { resolution: wasReleasedFirst ? 'deployed' : 'adopted' };
}

function isSelfHeal(
  { changedAt }: StoredFinding,
  { now, before, result }: Circumstances,
): boolean {
  return (
    result?.deployer !== undefined &&
    isSameRevision(result, before?.result) &&
    isDeployedRevision(result) &&
    changedAt > shift(now, -SELF_HEAL_WITHIN_MS)
  );
}

/** Says so when a finding ends because it is no longer looked at. */
function whyLeftOut(
  { resource, field }: Difference,
  { ignored, notCompared }: TargetResult,
): string | undefined {
  const covering = [...ignored, ...notCompared].find(
    item =>
      resourceKey(item.resource) === resourceKey(resource) &&
      (item.field ?? field) === field,
  );
  return covering && `No longer compared: ${covering.reason}`;
}
