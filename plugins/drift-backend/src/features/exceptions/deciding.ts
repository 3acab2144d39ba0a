import { ConflictError } from '@backstage/errors';
import type { EntityChange } from '../../database/Database';
import { readException } from '../../database/exceptions';
import { expireDue, recordStep } from '../../database/exceptionSteps';
import { readFindings } from '../../database/findings';
import type { CallerRules, Decision } from '../../model/access/CallerRules';
import {
  type StoredException,
  changedSinceRequest,
  close,
  covers,
} from '../../model/exceptions/exception';
import { isMet } from '../../model/exceptions/policies';
import { type StoredFinding, nameOf } from '../../model/finding';
import { DAY_MS, shift } from '../../util/durations';

const REVIEW_LEAD_MS = 7 * DAY_MS;

interface Step {
  id: string;
  action: Decision;
  comment?: string;
  rules: CallerRules;
  /** The groups that earlier approvers are in now. */
  memberships: Map<string, string[]>;
}

export async function recordDecision(
  change: EntityChange,
  step: Step,
): Promise<StoredException> {
  const { id, action, comment, rules, memberships } = step;
  const { now } = change;
  await expireDue(change);
  // Read again under the lock, so that of two decisions at once only one finds it undecided.
  const stored = (await readException(change.tx, id))!;
  const current = {
    ...stored,
    approvals: stored.approvals.map(approval => ({
      ...approval,
      identities: memberships.get(approval.by) ?? approval.identities,
    })),
  };
  const conflict = rules.conflict(action, current, now);
  if (conflict) throw new ConflictError(conflict);
  if (action === 'approve') return approve(change, current, step);

  const actor = rules.caller.userRef!;
  const next = {
    reject: { ...close(current, 'rejected', now), ...decision(step, now) },
    revoke: {
      ...close(current, 'revoked', now),
      revokedBy: actor,
      revokeComment: comment,
    },
    review: {
      ...current,
      reviewDueAt: undefined,
      review: { by: actor, at: now, comment },
    },
  }[action];
  await recordStep(change, next, {
    actor,
    comment,
    ...(action === 'review' && { type: 'exception.reviewed' }),
  });
  return next;
}

function decision({ rules, comment }: Step, now: string) {
  return {
    decidedBy: rules.caller.userRef,
    decidedAt: now,
    decisionComment: comment,
  };
}

async function approve(
  change: EntityChange,
  exception: StoredException,
  step: Step,
): Promise<StoredException> {
  const { tx, entityRef, now } = change;
  const findings = await readFindings(tx, [entityRef]);
  const [changed] = changedSinceRequest(exception, findings);
  if (changed)
    throw new ConflictError(
      `${nameOf(changed)} has changed since the request. Reject this one; the new value needs its own.`,
    );

  const { comment, rules } = step;
  const { userRef: actor = '', identities, outsideCatalog } = rules.caller;
  const endorsed = {
    ...exception,
    approvals: [
      ...exception.approvals.filter(({ by }) => by !== actor),
      { by: actor, at: now, comment, identities, outsideCatalog },
    ],
  };
  if (!rules.progress(endorsed).every(isMet)) {
    const type = 'exception.endorsed';
    await recordStep(change, endorsed, { type, actor, comment });
    return endorsed;
  }

  const approved: StoredException = {
    ...endorsed,
    ...decision(step, now),
    state: 'approved',
    reviewDueAt: exception.handOver && reviewTime(exception, now),
  };
  await recordStep(change, approved, { actor, comment });
  await endRenewed(change, approved, findings);
  return approved;
}

/** A week before its end, or halfway if it is shorter than two. */
function reviewTime({ expiresAt }: StoredException, now: string): string {
  const half = (Date.parse(expiresAt) - Date.parse(now)) / 2;
  return shift(expiresAt, -Math.min(REVIEW_LEAD_MS, half));
}

/** The old exception runs to its own end if its renewal leaves out a finding that it covers. */
async function endRenewed(
  change: EntityChange,
  renewal: StoredException,
  findings: StoredFinding[],
): Promise<void> {
  const { id, renews = '' } = renewal;
  const old = await readException(change.tx, renews);
  if (old?.state !== 'approved') return;
  const [{ cluster }] = renewal.places;
  const isLeftOut = (finding: StoredFinding) =>
    covers(old, finding, cluster) && !covers(renewal, finding, cluster);
  if (findings.some(isLeftOut)) return;
  await recordStep(
    change,
    { ...close(old, 'expired', change.now), renewedBy: id },
    { comment: 'Replaced by its renewal' },
  );
}
