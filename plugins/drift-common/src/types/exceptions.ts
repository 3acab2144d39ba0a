import type { Difference, Finding } from './findings';
import type { Enforcement, HoldReach } from './writes';

/** @public */
export type ExceptionState =
  'pending' | 'approved' | 'rejected' | 'revoked' | 'expired' | 'resolved';

/**
 * `accept-value` covers findings while they keep the requested live values. `hand-over` covers
 * what one controller writes at a path. `pause` covers nothing, and stops self-heal for a target.
 *
 * @public
 */
export type ExceptionKind = 'accept-value' | 'hand-over' | 'pause';

/** @public */
export type ExceptionAction = 'approve' | 'reject' | 'revoke';

/**
 * Gives a controller a path on the matching objects of one target.
 *
 * @public
 */
export interface HandOverRule {
  target: string;
  /** The controller's field manager. */
  manager: string;
  kind: string;
  /** Default: the target's namespace. */
  namespace?: string;
  /** `*` stands for any characters. Default: every object of the kind. */
  name?: string;
  /** As in a finding's `field`; `[*]` stands for any item or key. Default: the whole object. */
  path?: string;
}

/**
 * The approvals that one policy asks for.
 *
 * @public
 */
export interface ApprovalRequirement {
  /** The policy's name. */
  policy: string;
  /** Users and groups, as entity refs. */
  approvers: string[];
  count: number;
}

/**
 * What a hand-over would cover, and who would have to approve it.
 *
 * @public
 */
export interface HandOverPreview {
  findings: Finding[];
  /** Set if the rule covers a whole object or kind, and so needs an admin. */
  whyBroad?: string;
  requirements: ApprovalRequirement[];
}

/** @public */
export interface DriftException {
  id: string;
  kind: ExceptionKind;
  entityRef: string;
  state: ExceptionState;
  reason: string;
  ticketUrl?: string;
  expiresAt: string;
  /** The findings as they were when it was requested. Empty for a pause. */
  findings: Array<Difference & { id: string; target: string }>;
  handOver?: HandOverRule;
  /** The target of a pause. */
  target?: string;
  breakGlass?: boolean;
  /** The exception that this one renews, and the approved one that has replaced it. */
  renews?: string;
  renewedBy?: string;
  requestedBy: string;
  requestedAt: string;
  approvals?: Array<{ by: string; at: string; comment?: string }>;
  /** While it is pending or awaits a review: each policy that applies, with the approvals that count for it. */
  requirements?: Array<ApprovalRequirement & { approvedBy: string[] }>;
  /** Who gave the last approval, or rejected it. */
  decidedBy?: string;
  decidedAt?: string;
  decisionComment?: string;
  revokedBy?: string;
  revokeComment?: string;
  /** When it left the states `pending` and `approved`. */
  closedAt?: string;
  /** From when it awaits a review. Absent once it has had one. */
  reviewDueAt?: string;
  review?: { by: string; at: string; comment?: string };
  /** What the caller may do with it now. */
  allowedActions: ExceptionAction[];
  mayReview?: boolean;
  mayRenew?: boolean;
  /** Why the caller may not approve a pending request. */
  decisionRefusal?: string;
  /** The findings of a pending request whose live value has changed since. It cannot be approved. */
  changedFindingIds?: string[];
  /** Set while it is approved and Argo CD or Flux deploys its target. */
  enforcement?: Enforcement;
  /** Set from the request on if enforcing it stops more than it covers. Its approval allows that `reach`. */
  widerHold?: { reach?: HoldReach; message: string };
  /** Asks to remove an ignore rule that was committed for it, and has outlasted it. */
  leftoverRule?: string;
}

/**
 * `waiting` for the caller's decision, requested by the caller (`mine`), `ending` within
 * a week and the caller's to renew or approve, and the caller's to `review`.
 *
 * @public
 */
export type InboxView = 'waiting' | 'mine' | 'ending' | 'review';

/**
 * Who answers for an entity. All are entity refs.
 *
 * @public
 */
export interface Responsibilities {
  owners: string[];
  admins: string[];
  targets: Array<{
    name: string;
    /** One with `kinds` applies to those kinds alone. */
    approval: Array<ApprovalRequirement & { kinds?: string[] }>;
    told: Array<{ topic: string; recipients: string[]; severity: string }>;
  }>;
}
