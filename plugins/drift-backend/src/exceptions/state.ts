import type {
  ExceptionState,
  JournalEntryType,
} from 'backstage-plugin-drift-common';
import type { EntityChange } from '../database/Database';
import {
  type StoredException,
  OPEN_STATES,
  writeException,
} from '../database/exceptions';
import type { StoredFinding } from '../database/findings';
import { type HashedFinding, withoutHash } from '../database/findings';
import { appendToJournal } from '../database/journal';
import { handsOver } from './handOver';

export function isOpen({ state }: StoredException): boolean {
  return OPEN_STATES.includes(state);
}

/** Only a break-glass is still reviewed after its end. */
export function close(
  exception: StoredException,
  state: ExceptionState,
  closedAt: string,
): StoredException {
  const reviewDueAt = exception.breakGlass ? exception.reviewDueAt : undefined;
  return { ...exception, state, closedAt, reviewDueAt };
}

/** An exception stops applying at its end, whether or not that has been stored yet. */
export function asOf(exception: StoredException, now: string): StoredException {
  return isOpen(exception) && exception.expiresAt <= now
    ? close(exception, 'expired', exception.expiresAt)
    : exception;
}

/**
 * `cluster` is where the finding's target is now: an approval does not follow it elsewhere.
 * A value that has changed since the approval needs a new one, even if it has changed back.
 */
export function covers(
  { kind, findings, handOver, places, decidedAt }: StoredException,
  finding: StoredFinding,
  cluster: string | undefined,
): boolean {
  if (handOver)
    return (
      places[0].cluster === cluster && handsOver(handOver, withoutHash(finding))
    );
  return (
    kind === 'accept-value' &&
    (!decidedAt || finding.changedAt <= decidedAt) &&
    findings.some(
      ({ id, liveHash }) => id === finding.id && liveHash === finding.liveHash,
    )
  );
}

export function pauses(
  { kind, target, places }: StoredException,
  { name, cluster }: { name: string; cluster?: string },
): boolean {
  return kind === 'pause' && target === name && places[0].cluster === cluster;
}

/** The values that an exception would accept, and that the cluster no longer has. */
export function changedSinceRequest(
  { kind, findings }: StoredException,
  current: HashedFinding[],
): HashedFinding[] {
  return findings.filter(
    ({ id, liveHash }) =>
      kind === 'accept-value' &&
      current.some(now => now.id === id && now.liveHash !== liveHash),
  );
}

export const nameOf = ({ difference: { resource, field } }: HashedFinding) =>
  `${resource.kind} ${resource.name} ${field}`.trim();

/** Stores an exception as it now is, together with the journal entry for that step. */
export async function recordStep(
  change: EntityChange,
  exception: StoredException,
  step: { type?: JournalEntryType; actor?: string; comment?: string } = {},
): Promise<void> {
  const { state, reason, expiresAt, findings, handOver, places } = exception;
  const byState = state === 'pending' ? 'requested' : state;
  await writeException(change, exception);
  await appendToJournal(change, {
    type: `exception.${byState}`,
    at: step.type ? undefined : exception.closedAt,
    ...step,
    exceptionId: exception.id,
    exceptionKind: exception.kind,
    target: exception.target ?? handOver?.target,
    cluster: places.every(({ cluster }) => cluster === places[0].cluster)
      ? places[0].cluster
      : undefined,
    handOver,
    breakGlass: exception.breakGlass,
    ticketUrl: exception.ticketUrl,
    reason,
    expiresAt,
    findings,
  });
}
