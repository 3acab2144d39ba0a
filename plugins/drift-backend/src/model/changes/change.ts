import type { Actor, Difference } from 'backstage-plugin-drift-common';
import { resourceKey } from 'backstage-plugin-drift-engine';
import { createHash } from 'node:crypto';
import { shift } from '../../util/durations';
import type { HashedFinding } from '../finding';
import {
  type Circumstances,
  type Ending,
  isDeployed,
} from '../history/resolution';
import { mayBePerson } from '../history/writers';

const SEEN_PROMPTLY_MS = 5000;

export interface StoredChange {
  id: string;
  entityRef: string;
  owner?: string;
  findingId: string;
  target: string;
  cluster?: string;
  /** Absent if the change was built from the journal. */
  liveHash?: string;
  difference: Difference;
  madeAt: string;
  /** When a check first saw it. */
  seenAt: string;
  firstCheck?: boolean;
  repeats?: number;
  restoredBy?: string;
  /** The journal entry whose author is the change's. */
  entryId?: string;
  madeBy?: Actor;
  endedAt?: string;
  ending?: Omit<Ending, 'lost' | 'adoptedIn'> & {
    lost?: boolean;
    commit?: string;
  };
  endedBy?: Actor;
  /** It is lost, the cluster lacks it, and nobody has dismissed it. */
  isOnCard: boolean;
}

export const asFinding = ({
  findingId: id,
  target,
  liveHash = '',
  difference,
}: StoredChange): HashedFinding => ({ id, target, liveHash, difference });

/** A removal has no writer, so what a watch sees of an object at once counts as one write. */
export function editIdOf(change: StoredChange): string {
  const { entityRef, target, seenAt, madeAt, firstCheck, difference } = change;
  const { resource, manager } = difference;
  const isSeenLate = firstCheck || shift(madeAt, SEEN_PROMPTLY_MS) < seenAt;
  const edit = [
    entityRef,
    target,
    resourceKey(resource),
    seenAt,
    isSeenLate && manager,
  ];
  return createHash('sha256')
    .update(JSON.stringify(edit))
    .digest('hex')
    .slice(0, 16);
}

/** Whether a new value may be an edit. One that turns out to be a release is taken back. */
export function mayBeChange(
  difference: Difference,
  { before, result, trace }: Circumstances,
): boolean {
  const { cause, type, resource, manager } = difference;
  if (cause !== 'unknown') return cause !== 'git-change';
  if (type === 'missing')
    return (
      before?.result?.inventory?.objects.some(
        object => resourceKey(object) === resourceKey(resource),
      ) ?? true
    );
  // What Argo CD or Flux wrote differs only until it rolls out its new settings.
  return (
    !result?.deployer || !isDeployed(difference, trace) || mayBePerson(manager)
  );
}

export function wasRelease(
  { difference: { type, cause }, firstCheck }: StoredChange,
  { resolution, resolvedBy }: Ending,
): boolean {
  const wasDeleted = type === 'missing' && !firstCheck && Boolean(resolvedBy);
  return resolution === 'deployed' && cause !== 'controller' && !wasDeleted;
}

/** A manager's time is that of its last write, and comes from another clock. */
export function madeAtOf({ writtenAt }: Difference, seenAt: string): string {
  const written = Date.parse(writtenAt ?? '');
  return written < Date.parse(seenAt)
    ? new Date(written).toISOString()
    : seenAt;
}
