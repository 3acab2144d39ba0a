import { type JournalEntryType, isOpen } from 'backstage-plugin-drift-common';
import { rulesHiding } from '../model/exceptions/committedRules';
import {
  type StoredException,
  asOf,
  close,
} from '../model/exceptions/exception';
import type { Database, EntityChange } from './Database';
import {
  readEntitiesWithDueExceptions,
  readOpenExceptions,
  writeException,
} from './exceptions';
import { appendToJournal } from './journal';
import { readAllTargets } from './targets';

/** Stores an exception as it now is, together with the journal entry for that step. */
export async function recordStep(
  change: EntityChange,
  exception: StoredException,
  step: { type?: JournalEntryType; actor?: string; comment?: string } = {},
): Promise<void> {
  const { state, reason, expiresAt, findings, handOver, places } = exception;
  const byState = state === 'pending' ? 'requested' : state;
  await writeException(change, exception);
  await appendToJournal(change, {
    type: `exception.${byState}`,
    at: step.type ? undefined : exception.closedAt,
    ...step,
    exceptionId: exception.id,
    exceptionKind: exception.kind,
    target: exception.target ?? handOver?.target,
    cluster: places.every(({ cluster }) => cluster === places[0].cluster)
      ? places[0].cluster
      : undefined,
    handOver,
    breakGlass: exception.breakGlass,
    ticketUrl: exception.ticketUrl,
    reason,
    expiresAt,
    findings,
  });
}

/** Marks the entity's exceptions that have passed their end, and gives those still open. */
export async function expireDue(
  change: EntityChange,
): Promise<StoredException[]> {
  const stored = await readOpenExceptions(change.tx, [change.entityRef]);
  const exceptions = stored.map(exception => asOf(exception, change.now));
  const due = exceptions
    .filter(exception => !isOpen(exception))
    .sort((a, b) => a.expiresAt.localeCompare(b.expiresAt));
  for (const exception of due) await recordStep(change, exception);
  return exceptions.filter(isOpen);
}

export async function expireAllDue(database: Database): Promise<void> {
  for (const entityRef of await readEntitiesWithDueExceptions(
    database.knex,
    new Date().toISOString(),
  )) {
    await database.change(entityRef, expireDue);
  }
}

/** Closes the accepted values that have no finding left, unless a deployer's ignore rule only hides it. */
export async function resolveSettled(
  change: EntityChange,
  open: StoredException[],
  findingIds: Set<string>,
): Promise<void> {
  if (!open.length) return;
  const targets = (await readAllTargets(change.tx, [change.entityRef])).flatMap(
    ({ name, result }) => (result ? { name, ...result } : []),
  );
  for (const exception of open) {
    const { kind, findings, committedRules = [] } = exception;
    const hiding = rulesHiding(exception, targets);
    if (hiding.some(rule => !committedRules.includes(rule)))
      await writeException(change, {
        ...exception,
        committedRules: [...new Set([...committedRules, ...hiding])],
      });
    if (
      kind === 'accept-value' &&
      !hiding.length &&
      !findings.some(({ id }) => findingIds.has(id))
    )
      await recordStep(change, close(exception, 'resolved', change.now));
  }
}
