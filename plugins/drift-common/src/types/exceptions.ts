import type { Difference } from './findings';

/** @public */
export type ExceptionState =
  'pending' | 'approved' | 'rejected' | 'revoked' | 'expired' | 'resolved';

/** @public */
export type ExceptionAction = 'approve' | 'reject' | 'revoke';

/** @public */
export interface ExceptionRequest {
  entityRef: string;
  findingIds: string[];
  reason: string;
  /** An RFC 3339 time. */
  expiresAt: string;
}

/** @public */
export interface DriftException {
  id: string;
  /** `accept-value` covers its findings while they keep the requested live values. */
  kind: 'accept-value';
  entityRef: string;
  state: ExceptionState;
  reason: string;
  expiresAt: string;
  /** The findings as they were when it was requested. */
  findings: Array<Difference & { id: string; target: string }>;
  requestedBy: string;
  requestedAt: string;
  /** Who approved or rejected it. */
  decidedBy?: string;
  decidedAt?: string;
  decisionComment?: string;
  revokedBy?: string;
  revokeComment?: string;
  /** When it left the states `pending` and `approved`. */
  closedAt?: string;
  /** What the caller may do with it now. */
  allowedActions: ExceptionAction[];
  /** Why the caller may not decide on a pending request. */
  decisionRefusal?: string;
}
