import type {
  Actor,
  JournalEntry,
  JournalEntryType,
  Page,
} from 'backstage-plugin-drift-common';
import type { Knex } from 'knex';
import { type HashedFinding, withoutHash } from '../model/finding';
import type { EntityChange } from './Database';
import { type JournalFilter, filteredQueries } from './journalFilter';

export interface JournalRow {
  id: number | string;
  at: string;
  type: JournalEntryType;
  entity_ref: string;
  owner: string | null;
  actor: string | null;
  finding_id: string | null;
  details: string;
}

export type JournalDetails = Omit<
  JournalEntry,
  | 'id'
  | 'at'
  | 'type'
  | 'entityRef'
  | 'owner'
  | 'actor'
  | 'changedBy'
  | 'resource'
  | 'path'
>;

export type NewEntry = Omit<JournalDetails, 'findings'> & {
  type: JournalEntryType;
  findings: HashedFinding[];
  actor?: string;
  /** Default: now. */
  at?: string;
};

/** Also puts the entry in the outbox. Gives its id. */
export async function appendToJournal(
  change: EntityChange,
  entry: NewEntry,
): Promise<string> {
  const { type, actor = null, at = change.now, findings, ...rest } = entry;
  const given = { ...rest, findings: findings.map(withoutHash) };
  const details: JournalDetails = change.redact(given);
  if (details !== given) details.redacted = true;
  const [{ id }] = await change
    .tx<JournalRow>('journal')
    .insert({
      at,
      type,
      entity_ref: change.entityRef,
      owner: change.owner ?? null,
      actor,
      finding_id: findings.length === 1 ? findings[0].id : null,
      details: JSON.stringify(details),
    })
    .returning('id');
  await change.tx('outbox').insert({ entry_id: id });
  change.announce();
  return String(id);
}

/** Newest first. */
export async function readJournal(
  knex: Knex,
  filter: JournalFilter,
  { cursor, limit }: { cursor?: string; limit: number },
): Promise<Page<JournalEntry>> {
  const query = knex('journal')
    .leftJoin('attributions', 'entry_id', 'id')
    .select<Array<JournalRow & { changed_by: string | null }>>(
      'journal.*',
      'attributions.actor as changed_by',
    )
    .orderBy('id', 'desc')
    .limit(limit + 1);
  if (cursor) query.where('id', '<', Number(cursor));
  const found = await Promise.all(filteredQueries(knex, query, filter));
  const rows = [
    ...new Map(found.flat().map(row => [row.id, row])).values(),
  ].sort((a, b) => Number(b.id) - Number(a.id));
  const items = rows.slice(0, limit).map(fromRow);
  return {
    items,
    nextCursor: rows.length > limit ? items.at(-1)?.id : undefined,
  };
}

function fromRow(
  row: JournalRow & { changed_by: string | null },
): JournalEntry {
  const details: JournalDetails = JSON.parse(row.details);
  const only = details.findings.length === 1 ? details.findings[0] : undefined;
  const changedBy: Actor | undefined = row.changed_by
    ? JSON.parse(row.changed_by)
    : undefined;
  return {
    id: String(row.id),
    at: row.at,
    type: row.type,
    entityRef: row.entity_ref,
    owner: row.owner ?? undefined,
    actor:
      row.actor ?? (changedBy?.uncertain ? null : changedBy?.userRef) ?? null,
    changedBy,
    resource: only?.resource,
    path: only?.path,
    target: only?.target,
    ...details,
  };
}

/** Deletes one batch of the entries from before a time, and tells how many. */
export async function deleteEntriesBefore(
  { tx }: EntityChange,
  time: string,
  limit: number,
): Promise<number> {
  const ids = await tx<JournalRow>('journal')
    .where('at', '<', time)
    .limit(limit)
    .pluck('id');
  await tx('outbox').whereIn('entry_id', ids).delete();
  await tx('attributions').whereIn('entry_id', ids).delete();
  return tx('journal').whereIn('id', ids).delete();
}
