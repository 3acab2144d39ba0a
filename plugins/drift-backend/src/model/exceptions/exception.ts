import {
  type Difference,
  type DriftException,
  type ExceptionState,
  type InEnvironment,
  isOpen,
} from 'backstage-plugin-drift-common';
import {
  type HashedFinding,
  type StoredFinding,
  withoutHash,
} from '../finding';
import type { Place } from '../scopes/places';
import { handsOver, mayHandOver } from './handOver';

export interface Approval {
  by: string;
  at: string;
  comment?: string;
  /** The approver's groups when they were last looked up. */
  identities: string[];
  /** They signed in without a catalog entry, so their groups cannot be looked up again. */
  outsideCatalog?: boolean;
}

/** What a machine will undo once an exception has ended. */
export interface Loss {
  /** Such as `Argo CD`. */
  by: string;
  fields: Array<Pick<Difference, 'resource' | 'field'>>;
  /** The catalog users who wrote the values. */
  authors: string[];
}

export type StoredException = Omit<
  DriftException,
  | keyof InEnvironment
  | 'findings'
  | 'approvals'
  | 'requirements'
  | 'allowedActions'
  | 'mayReview'
  | 'mayRenew'
  | 'decisionRefusal'
  | 'unapprovable'
  | 'changedFindings'
  | 'changedFindingIds'
  | 'undoneBy'
  | 'enforcement'
  | 'leftoverRule'
> & {
  findings: HashedFinding[];
  /** Where it applies, which decides who approves. */
  places: Place[];
  approvals: Approval[];
  /** The deployers' ignore rules that have come to hide what it is about. */
  committedRules?: string[];
  /** The entity's owners when it was requested. */
  owners?: string[];
  /** As it stood at the revocation, since the values may be gone before anyone is told. */
  loss?: Loss;
};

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
  const { state, expiresAt } = exception;
  return isOpen(exception) && expiresAt <= now
    ? close(exception, state === 'pending' ? 'lapsed' : 'expired', expiresAt)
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

/** Whether a finding that a hand-over does not cover may still be its controller's write. */
export const mayCover = (
  { handOver, places }: StoredException,
  finding: StoredFinding,
  cluster: string | undefined,
) =>
  handOver !== undefined &&
  places[0].cluster === cluster &&
  mayHandOver(handOver, finding);

export function pauses(
  { kind, target, places }: StoredException,
  { name, cluster }: { name: string; cluster?: string },
): boolean {
  return kind === 'pause' && target === name && places[0].cluster === cluster;
}

/** The present findings on which an exception accepts another value. */
export function changedSince(
  exception: StoredException,
  current: StoredFinding[],
): StoredFinding[] {
  if (exception.kind !== 'accept-value') return [];
  return current.filter(
    finding =>
      exception.findings.some(({ id }) => id === finding.id) &&
      !covers(exception, finding, undefined),
  );
}

/** An expired exception can be taken up again, unless another has replaced it. */
export const isRenewable = ({ state, renewedBy }: StoredException) =>
  state === 'approved' || (state === 'expired' && !renewedBy);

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
  places: Array<Place & { environment?: string }>;
}
