import type { ExceptionState } from 'backstage-plugin-drift-common';
import type { EntityChange } from '../database/Database';
import {
  OPEN_STATES,
  type StoredException,
  writeException,
} from '../database/exceptions';
import type { HashedFinding } from '../database/findings';
import { appendToJournal } from '../database/journal';

export function isOpen({ state }: StoredException): boolean {
  return OPEN_STATES.includes(state);
}

/** An exception stops applying at its end, whether or not that has been stored yet. */
export function asOf(exception: StoredException, now: string): StoredException {
  return isOpen(exception) && exception.expiresAt <= now
    ? { ...exception, state: 'expired', closedAt: exception.expiresAt }
    : exception;
}

/** Identifies a finding together with its live value. */
export function pinOf({ id, liveHash }: HashedFinding): string {
  return `${id} ${liveHash}`;
}

/** The exceptions in a state, by the pins that they cover. */
export function byPin(
  exceptions: StoredException[],
  state: ExceptionState,
): Map<string, StoredException> {
  const inState = exceptions.filter(exception => exception.state === state);
  return new Map(
    inState.flatMap(exception =>
      exception.findings.map(finding => [pinOf(finding), exception] as const),
    ),
  );
}

/** Stores an exception in its new state, together with the journal entry for that step. */
export async function recordStep(
  change: EntityChange,
  exception: StoredException,
  step: { actor?: string; comment?: string } = {},
): Promise<void> {
  const { id, state, reason, expiresAt, findings, closedAt } = exception;
  await writeException(change, exception);
  await appendToJournal(change, {
    ...step,
    type: state === 'pending' ? 'exception.requested' : `exception.${state}`,
    at: closedAt,
    exceptionId: id,
    reason,
    expiresAt,
    findings,
  });
}
