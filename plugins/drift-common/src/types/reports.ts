import type { SyncStatus } from './status';

/**
 * Tells only what the report itself said, since a reporter may have no right to read.
 *
 * @public
 */
export interface ReportReceipt {
  target: string;
  sync: SyncStatus;
  findingCount: number;
  error?: string;
}

/**
 * How many of the posted audit events were kept.
 *
 * @public
 */
export interface AuditReceipt {
  recorded: number;
  ignored: number;
  unreadable: number;
  /** Why the first few could not be read. */
  faults: string[];
}
