import {
  type DriftException,
  type ExceptionAction,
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
} from 'backstage-plugin-drift-common';
import { shortRef } from '../../util/shortRef';
import {
  type ExceptionResource,
  type StoredException,
  changedSinceRequest,
  isOpen,
} from '../exceptions/exception';
import { type Progress, isMet, progressOf } from '../exceptions/policies';
import { type HashedFinding, withoutHash } from '../finding';
import type { Settings } from '../settings';
import {
  type Caller,
  type Roles,
  isAmong,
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
  revoke: driftExceptionRevokePermission,
  note: driftFindingNotePermission,
  revert: driftFindingRevertPermission,
  adopt: driftFindingAdoptPermission,
  sync: driftTargetSyncPermission,
  deploy: driftTargetDeployPermission,
};

const listOf = (refs: string[]) =>
  [...new Set(refs)].map(shortRef).join(' or ') || 'nobody';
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
    return progressOf(this.settings.policies, exception, this.roles);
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
    if (action === 'revoke')
      return isRequester || isApprover || isAdmin || this.isOwner
        ? undefined
        : 'Only the requester, an owner, an approver or a Drift admin can revoke an exception';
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
      return `The exception is already ${state}`;
    const unmet = this.progress(exception).filter(step => !isMet(step));
    if (action !== 'approve' || !unmet.length) return undefined;
    const helps = ({ approvers, approvedBy }: Progress) =>
      isAmong(this.caller, approvers) &&
      !approvedBy.includes(this.caller.userRef!);
    return unmet.some(helps)
      ? undefined
      : `The exception awaits another approval, by ${listOf(approversOf(unmet))}`;
  }

  /** The exception as this caller gets it, beside the entity's findings of now. */
  present(
    exception: StoredException,
    findings: HashedFinding[],
    now: string,
  ): DriftException {
    const { places, approvals, committedRules, ...shown } = exception;
    const obstacle = (action: Decision) =>
      this.refusal(action, exception) ?? this.conflict(action, exception, now);
    const isPending = exception.state === 'pending';
    const changed = isPending ? changedSinceRequest(exception, findings) : [];
    return {
      ...shown,
      findings: exception.findings.map(withoutHash),
      approvals: approvals.map(({ by, at, comment }) => ({ by, at, comment })),
      requirements:
        isPending || exception.reviewDueAt
          ? this.progress(exception)
          : undefined,
      allowedActions: (['approve', 'reject', 'revoke'] as const).filter(
        action =>
          !obstacle(action) && !(action === 'approve' && changed.length),
      ),
      mayReview: !obstacle('review'),
      mayRenew: exception.state === 'approved' && !this.requestRefusal(),
      decisionRefusal: isPending ? obstacle('approve') : undefined,
      changedFindingIds: changed.length
        ? changed.map(({ id }) => id)
        : undefined,
    };
  }

  private policyRefusal(action: keyof typeof PERMISSIONS): string | undefined {
    if (!this.caller.userRef) return 'Only a signed-in user can do this';
    return this.policy.granted.includes(PERMISSIONS[action].name)
      ? undefined
      : policyRefusal(PERMISSIONS[action]);
  }
}
