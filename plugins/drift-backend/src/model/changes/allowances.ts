import type { Allowance } from 'backstage-plugin-drift-common';
import { type StoredException, pauses } from '../exceptions/exception';
import { handsOver } from '../exceptions/handOver';
import type { StoredChange } from './change';

/** Undefined if the exception was never in force. */
export function toAllowance(exception: StoredException): Allowance | undefined {
  const { id, kind, reason, ticketUrl, breakGlass, requestedBy } = exception;
  const { state, approvals, decidedBy, decidedAt, requestedAt } = exception;
  const from = breakGlass ? requestedAt : decidedAt;
  if (!from || state === 'rejected') return undefined;
  return {
    id,
    kind,
    reason,
    ticketUrl,
    breakGlass,
    requestedBy,
    approvedBy: [
      ...new Set([...approvals.map(({ by }) => by), decidedBy ?? []].flat()),
    ],
    reviewedBy: exception.review?.by,
    from,
    until: exception.closedAt ?? exception.expiresAt,
  };
}

/** The exceptions that were in force for a change while it lasted, oldest first. */
export function allowancesOf(
  change: StoredChange,
  exceptions: StoredException[],
): Allowance[] {
  return exceptions
    .flatMap(exception => {
      const allowance = toAllowance(exception);
      const applies =
        allowance &&
        allowance.until > change.seenAt &&
        allowance.from <= (change.endedAt ?? allowance.from) &&
        concerns(exception, change, allowance.from);
      return applies ? allowance : [];
    })
    .sort((a, b) => a.from.localeCompare(b.from));
}

function concerns(
  exception: StoredException,
  { findingId, liveHash, target, cluster, seenAt, difference }: StoredChange,
  from: string,
): boolean {
  const { kind, handOver, places, findings } = exception;
  if (kind === 'pause') return pauses(exception, { name: target, cluster });
  if (handOver)
    return (
      places[0].cluster === cluster &&
      handsOver(handOver, { ...difference, target })
    );
  // An approval is for the value that stood then, and not for its return.
  return (
    seenAt <= from &&
    findings.some(
      one =>
        one.id === findingId && one.liveHash === (liveHash ?? one.liveHash),
    )
  );
}
