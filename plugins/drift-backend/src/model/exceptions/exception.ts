import type {
  DriftException,
  ExceptionState,
} from 'backstage-plugin-drift-common';
import {
  type HashedFinding,
  type StoredFinding,
  withoutHash,
} from '../finding';
import type { Place } from '../scopes/places';
import { handsOver } from './handOver';

export interface Approval {
  by: string;
  at: string;
  comment?: string;
  /** The approver's groups when they were last looked up. */
  identities: string[];
  /** They signed in without a catalog entry, so their groups cannot be looked up again. */
  outsideCatalog?: boolean;
}

export type StoredException = Omit<
  DriftException,
  | 'findings'
  | 'approvals'
  | 'requirements'
  | 'allowedActions'
  | 'mayReview'
  | 'mayRenew'
  | 'decisionRefusal'
  | 'changedFindingIds'
  | 'enforcement'
  | 'leftoverRule'
> & {
  findings: HashedFinding[];
  /** Where it applies, which decides who approves. */
  places: Place[];
  approvals: Approval[];
  /** The deployers' ignore rules that have come to hide what it is about. */
  committedRules?: string[];
};

export const OPEN_STATES: ExceptionState[] = ['pending', 'approved'];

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

/**
 * What the conditions on `drift.exception.grant` look at.
 *
 * @public
 */
export interface ExceptionResource {
  kind: string;
  breakGlass?: boolean;
  requestedAt: string;
  expiresAt: string;
  places: Place[];
}
