import type { Difference, FieldPath, ResourceRef } from './findings';

/** @public */
export type JournalEntryType =
  | 'finding.opened'
  | 'finding.changed'
  | 'finding.resolved'
  | 'exception.requested'
  | 'exception.approved'
  | 'exception.rejected'
  | 'exception.revoked'
  | 'exception.expired'
  | 'exception.resolved';

/** @public */
export interface JournalEntry {
  id: string;
  at: string;
  type: JournalEntryType;
  entityRef: string;
  /** The user who acted; null for what the plugin observed or did itself. */
  actor: string | null;
  /** The findings concerned, with their values at that time. */
  findings: Array<Difference & { id: string; target: string }>;
  /** Those of the finding, when the entry concerns exactly one. */
  resource?: ResourceRef;
  path?: FieldPath;
  exceptionId?: string;
  /** The exception's reason and end. */
  reason?: string;
  expiresAt?: string;
  comment?: string;
}
