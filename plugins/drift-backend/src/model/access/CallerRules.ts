import {
  type DriftException,
  type ExceptionAction,
  type ExceptionState,
  driftExceptionBreakGlassPermission,
  driftExceptionDecidePermission,
  driftExceptionGrantPermission,
  driftExceptionRequestPermission,
  driftExceptionRevokePermission,
  driftFindingAdoptPermission,
  driftFindingNotePermission,
  driftFindingRevertPermission,
  driftTargetDeployPermission,
  driftTargetSyncPermission,
  isOpen,
} from 'backstage-plugin-drift-common';
import { shortRef } from '../../util/shortRef';
import {
  type ExceptionResource,
  type StoredException,
  changedSince,
  isRenewable,
} from '../exceptions/exception';
import { type Progress, isMet, progressOf } from '../exceptions/policies';
import { withoutHash } from '../finding';
import type { Settings } from '../settings';
import type { CurrentEntity } from '../status/currentEntity';
import {
  type Caller,
  type Roles,
  isAmong,
  listOf,
  policyRefusal,
  resolvePeople,
} from './people';

export type Decision = ExceptionAction | 'review';

export const PERMISSIONS = {
  request: driftExceptionRequestPermission,
  breakGlass: driftExceptionBreakGlassPermission,
  approve: driftExceptionDecidePermission,
  reject: driftExceptionDecidePermission,
  review: driftExceptionDecidePermission,
  withdraw: driftExceptionRevokePermission,
  revoke: driftExceptionRevokePermission,
  note: driftFindingNotePermission,
  revert: driftFindingRevertPermission,
  adopt: driftFindingAdoptPermission,
  sync: driftTargetSyncPermission,
  deploy: driftTargetDeployPermission,
};

const TOO_LATE: Record<ExceptionState, string> = {
  pending: 'The request awaits a decision',
  approved: 'The request has been approved, and is in force',
  rejected: 'The request has been rejected',
  withdrawn: 'The request has been withdrawn',
  lapsed: 'The request has lapsed without a decision',
  revoked: 'The exception has been revoked',
  expired: 'The exception has expired',
  resolved: 'The exception is no longer needed',
};

const approversOf = (progress: Progress[]) =>
  progress.flatMap(({ approvers }) => approvers);

/** What one caller may do with one entity's exceptions. A permission policy can narrow these rules, never widen them. */
export class CallerRules {
  constructor(
    readonly caller: Caller,
    readonly roles: Roles,
    private readonly settings: Settings,
    private readonly policy: {
      /** The names of the permissions that it grants on the entity. */
      granted: string[];
      mayGrant(exception: ExceptionResource): boolean;
    },
  ) {}

  get isOwner(): boolean {
    return isAmong(this.caller, this.roles.owners);
  }

  progress(exception: Parameters<typeof progressOf>[1]): Progress[] {
    return progressOf(this.settings, exception, this.roles);
  }

  isApprover(exception: StoredException): boolean {
    return isAmong(this.caller, approversOf(this.progress(exception)));
  }

  requestRefusal(): string | undefined {
    return this.ownersRefusal('request', 'request an exception');
  }

  /** For what only an owner or an admin may do. */
  ownersRefusal(
    action: keyof typeof PERMISSIONS,
    what: string,
  ): string | undefined {
    const { owners } = this.roles;
    const owner = owners.length ? `the owner (${listOf(owners)}) or ` : '';
    return (
      this.policyRefusal(action) ??
      (this.isOwner || this.caller.isAdmin
        ? undefined
        : `Only ${owner}a Drift admin can ${what}`)
    );
  }

  breakGlassRefusal(): string | undefined {
    const breakers = resolvePeople(this.settings.glassBreakers, this.roles);
    return (
      this.policyRefusal('breakGlass') ??
      (isAmong(this.caller, breakers)
        ? undefined
        : `Break-glass is open to ${listOf(breakers)}`)
    );
  }

  grantRefusal(exception: ExceptionResource): string | undefined {
    return this.policy.mayGrant(exception)
      ? undefined
      : `${policyRefusal(driftExceptionGrantPermission)} for this exception`;
  }

  /** Why the caller may not take the action, whatever the exception's state. */
  refusal(action: Decision, exception: StoredException): string | undefined {
    const { userRef, isAdmin } = this.caller;
    const byPolicy = this.policyRefusal(action);
    if (byPolicy) return byPolicy;
    const isRequester = exception.requestedBy === userRef;
    const isApprover = this.isApprover(exception);
    if (action === 'revoke' || action === 'withdraw')
      return isRequester || isApprover || isAdmin || this.isOwner
        ? undefined
        : `Only the requester, an owner, an approver or a Drift admin can ${action} it`;
    if (isRequester)
      return `You requested this exception, so someone else must ${action === 'review' ? 'review' : 'decide on'} it`;
    if (!isApprover && (action === 'approve' || !isAdmin))
      return `Only ${listOf(approversOf(this.progress(exception)))} can ${action} this exception`;
    return action === 'approve' ? this.grantRefusal(exception) : undefined;
  }

  /** Why the exception's state leaves no room for the action. */
  conflict(
    action: Decision,
    exception: StoredException,
    now: string,
  ): string | undefined {
    const { state, review, reviewDueAt } = exception;
    if (action === 'review') {
      if (review)
        return `${shortRef(review.by)} has already reviewed the exception`;
      return reviewDueAt && reviewDueAt <= now
        ? undefined
        : 'The exception is not up for review';
    }
    if (action === 'revoke' ? !isOpen(exception) : state !== 'pending')
      return TOO_LATE[state];
    const unmet = this.progress(exception).filter(step => !isMet(step));
    if (action !== 'approve' || !unmet.length) return undefined;
    const helps = ({ approvers, approvedBy }: Progress) =>
      isAmong(this.caller, approvers) &&
      !approvedBy.includes(this.caller.userRef!);
    return unmet.some(helps)
      ? undefined
      : `The exception awaits another approval, by ${listOf(approversOf(unmet))}`;
  }

  /** The exception as this caller gets it, beside its entity's state of now. */
  present(exception: StoredException, entity: CurrentEntity): DriftException {
    const { places, approvals, committedRules, owners, loss, ...shown } =
      exception;
    const { now, findings, exceptions } = entity;
    const obstacle = (action: Decision) =>
      this.refusal(action, exception) ?? this.conflict(action, exception, now);
    const isPending = exception.state === 'pending';
    const mayRenew =
      isRenewable(exception) &&
      !this.requestRefusal() &&
      !exceptions.some(
        other => isOpen(other) && other.previous?.id === exception.id,
      ) &&
      (exception.kind !== 'accept-value' ||
        findings.some(({ id }) =>
          exception.findings.some(was => was.id === id),
        ));
    const changed =
      isOpen(exception) || mayRenew ? changedSince(exception, findings) : [];
    const actions: ExceptionAction[] = isPending
      ? ['approve', 'reject', 'withdraw']
      : ['revoke'];
    return {
      ...shown,
      findings: exception.findings.map(withoutHash),
      approvals: approvals.map(({ by, at, comment }) => ({ by, at, comment })),
      requirements:
        isPending || exception.reviewDueAt
          ? this.progress(exception)
          : undefined,
      allowedActions: actions.filter(
        action =>
          !obstacle(action) && !(action === 'approve' && changed.length),
      ),
      mayReview: !obstacle('review'),
      mayRenew,
      decisionRefusal: isPending ? obstacle('approve') : undefined,
      ...(changed.length > 0 && {
        changedFindings: changed.map(withoutHash),
        changedFindingIds: changed.map(({ id }) => id),
      }),
    };
  }

  private policyRefusal(action: keyof typeof PERMISSIONS): string | undefined {
    if (!this.caller.userRef) return 'Only a signed-in user can do this';
    return this.policy.granted.includes(PERMISSIONS[action].name)
      ? undefined
      : policyRefusal(PERMISSIONS[action]);
  }
}
