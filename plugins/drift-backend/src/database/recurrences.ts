import type { Knex } from 'knex';
import type { StoredRecurrence } from '../model/history/recurrence';
import type { EntityChange } from './Database';

interface Row {
  finding_id: string;
  entity_ref: string;
  count: number;
  last_at: string;
  details: string;
  note: string | null;
}

const recurrences = (knex: Knex) => knex<Row>('recurrences');

export async function readRecurrences(
  knex: Knex,
  entityRefs: string[],
): Promise<StoredRecurrence[]> {
  const rows = await recurrences(knex).whereIn('entity_ref', entityRefs);
  return rows.map(row => ({
    entityRef: row.entity_ref,
    count: row.count,
    lastAt: row.last_at,
    note: row.note ? JSON.parse(row.note) : undefined,
    ...JSON.parse(row.details),
  }));
}

export async function writeRecurrence(
  { tx, redact }: EntityChange,
  { entityRef, count, lastAt, note, ...details }: StoredRecurrence,
): Promise<void> {
  await recurrences(tx)
    .insert({
      finding_id: details.finding.id,
      entity_ref: entityRef,
      count,
      last_at: lastAt,
      details: JSON.stringify(redact(details)),
      note: note ? JSON.stringify(redact(note)) : null,
    })
    .onConflict('finding_id')
    .merge();
}

/** Those of open findings stay, with their notes. */
export async function deleteRecurrencesBefore(
  knex: Knex,
  time: string,
): Promise<void> {
  await recurrences(knex)
    .where('last_at', '<', time)
    .whereNotIn('finding_id', knex('findings').select('id'))
    .delete();
}

export function readEntitiesInFights(
  knex: Knex,
  quietSince: string,
): Promise<string[]> {
  return recurrences(knex)
    .where('last_at', '<', quietSince)
    .where('details', 'like', '%"fight":{"journalledAt"%')
    .distinct()
    .pluck('entity_ref');
}
