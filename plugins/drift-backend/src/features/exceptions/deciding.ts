import { ConflictError } from '@backstage/errors';
import type { EntityChange } from '../../database/Database';
import { readException } from '../../database/exceptions';
import { expireDue, recordStep } from '../../database/exceptionSteps';
import { readFindings } from '../../database/findings';
import { readCurrentEntity } from '../../database/states';
import type { CallerRules, Decision } from '../../model/access/CallerRules';
import {
  type StoredException,
  changedSince,
  close,
  covers,
} from '../../model/exceptions/exception';
import { type Machines, lossAt } from '../../model/exceptions/loss';
import { isMet } from '../../model/exceptions/policies';
import { type StoredFinding, nameOf } from '../../model/finding';
import { DAY_MS, shift } from '../../util/durations';

const REVIEW_LEAD_MS = 7 * DAY_MS;

interface Step {
  id: string;
  action: Decision;
  comment?: string;
  rules: CallerRules;
  machines: Machines;
  /** The groups that earlier approvers are in now. */
  memberships: Map<string, string[]>;
}

export async function recordDecision(
  change: EntityChange,
  step: Step,
): Promise<StoredException> {
  const { id, action, comment, rules, memberships } = step;
  const { now } = change;
  const open = await expireDue(change);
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
  if (action === 'withdraw' || action === 'revoke')
    return takeBack(change, current, open, step);

  const actor = rules.caller.userRef!;
  const next = {
    reject: { ...close(current, 'rejected', now), ...decision(step, now) },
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

/** A request is withdrawn. An exception in force is revoked, and takes its waiting renewal with it. */
async function takeBack(
  change: EntityChange,
  exception: StoredException,
  open: StoredException[],
  step: Step,
): Promise<StoredException> {
  const { tx, entityRef, now } = change;
  const { comment, rules, machines } = step;
  const actor = rules.caller.userRef!;
  const isRequest = exception.state === 'pending';
  const entity = await readCurrentEntity(tx, machines.settings, entityRef);
  const ended = {
    ...close(exception, isRequest ? 'withdrawn' : 'revoked', now),
    revokedBy: actor,
    revokeComment: comment,
    loss: lossAt(now, exception, entity, machines),
  };
  await recordStep(change, ended, { actor, comment });
  for (const renewal of open)
    if (renewal.state === 'pending' && renewal.renews === exception.id)
      await takeBack(change, renewal, [], {
        ...step,
        comment: 'The exception that it renews was revoked',
      });
  return ended;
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
  const [changed] = changedSince(exception, findings);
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
  await endPrevious(change, approved, findings);
  return approved;
}

/** A week before its end, or halfway if it is shorter than two. */
function reviewTime({ expiresAt }: StoredException, now: string): string {
  const half = (Date.parse(expiresAt) - Date.parse(now)) / 2;
  return shift(expiresAt, -Math.min(REVIEW_LEAD_MS, half));
}

/** The old exception runs to its own end if its successor leaves out a finding that it covers. */
async function endPrevious(
  change: EntityChange,
  successor: StoredException,
  findings: StoredFinding[],
): Promise<void> {
  const { id, renews, previous, places } = successor;
  const old = previous && (await readException(change.tx, previous.id));
  // An ignore rule hides findings that it may still cover.
  if (old?.state !== 'approved' || (old.committedRules && !renews)) return;
  const [{ cluster }] = places;
  const isLeftOut = (finding: StoredFinding) =>
    covers(old, finding, cluster) && !covers(successor, finding, cluster);
  if (findings.some(isLeftOut)) return;
  await recordStep(
    change,
    { ...close(old, 'expired', change.now), renewedBy: id },
    { comment: `Replaced by ${renews ? 'its renewal' : 'a new request'}` },
  );
}
