import { InputError } from '@backstage/errors';
import { type StoredFinding, withoutHash } from '../finding';
import {
  type StoredException,
  changedSince,
  covers,
  isRenewable,
} from './exception';

export const isSameRule = (a: StoredException, b: StoredException) =>
  a.places[0].cluster === b.places[0].cluster &&
  (['target', 'manager', 'kind', 'namespace', 'name', 'path'] as const).every(
    key => a.handOver?.[key] === b.handOver?.[key],
  );

/** A successor ends the old exception, so it must be about the same thing. */
export function isSameSubject(old: StoredException, request: StoredException) {
  if (old.kind !== request.kind || old.entityRef !== request.entityRef)
    return false;
  return old.kind === 'accept-value'
    ? request.findings.some(({ id }) => old.findings.some(was => was.id === id))
    : old.places[0].target === request.places[0].target &&
        old.handOver?.manager === request.handOver?.manager;
}

export function requireRenewable(
  old: StoredException | undefined,
  request: StoredException,
): StoredException {
  if (old?.entityRef !== request.entityRef || !isRenewable(old))
    throw new InputError(
      'Only an exception that is in force or has expired can be renewed',
    );
  if (!isSameSubject(old, request))
    throw new InputError('The exception to renew is about something else');
  return old;
}

/** A request renews `old` only if it asks for nothing that was not approved there. */
export function succeeding(
  old: StoredException,
  request: StoredException,
  current: StoredFinding[],
): Pick<StoredException, 'renews' | 'previous'> {
  const { id, kind, reason, expiresAt, handOver } = old;
  const asked = current.filter(finding =>
    request.findings.some(one => one.id === finding.id),
  );
  const isUnchanged =
    kind === 'accept-value'
      ? asked.every(finding => covers(old, finding, undefined))
      : isSameRule(old, request);
  const changed = changedSince(old, asked).map(finding => finding.id);
  const findings = old.findings
    .filter(was => changed.includes(was.id))
    .map(withoutHash);
  return {
    renews: isUnchanged ? id : undefined,
    previous: { id, reason, expiresAt, handOver, findings },
  };
}
