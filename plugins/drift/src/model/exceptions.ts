import type {
  DriftException,
  EntityStatus,
  Finding,
} from 'backstage-plugin-drift-common';

export function isOpen({ state }: DriftException): boolean {
  return state === 'pending' || state === 'approved';
}

/** The exceptions that cover a finding now, the first to end first. */
export function exceptionsInForce(status: EntityStatus): DriftException[] {
  const ids = new Set(status.findings.map(finding => finding.exceptionId));
  return status.exceptions
    .filter(exception => ids.has(exception.id))
    .sort((a, b) => Date.parse(a.expiresAt) - Date.parse(b.expiresAt));
}

export function needsException(finding: Finding): boolean {
  // An unmanaged object leaves the sync status alone.
  return (
    finding.type !== 'unmanaged' &&
    !finding.exceptionId &&
    !finding.pendingExceptionId
  );
}
