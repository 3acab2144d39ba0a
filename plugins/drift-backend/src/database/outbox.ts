import type { Knex } from 'knex';
import { inBatches } from '../util/batches';

/** A journal entry that waits to be told together with the others of its batch. */
export interface Notice {
  entry_id: string;
  batch: string;
  ripe_at: string;
}

export interface Batch {
  batch: string;
  oldest: string;
  newest: string;
}

const notices = (knex: Knex) => knex<Notice>('notices');

/** The ids of the oldest entries that nobody has been told of. */
export async function readOutbox(knex: Knex, limit: number): Promise<string[]> {
  return knex('outbox').orderBy('entry_id').limit(limit).pluck('entry_id');
}

export async function addNotices(knex: Knex, added: Notice[]): Promise<void> {
  await inBatches(added, batch =>
    notices(knex)
      .insert(batch)
      .then(() => []),
  );
}

export async function hasNotices(knex: Knex, batch: string): Promise<boolean> {
  return Boolean(await notices(knex).where({ batch }).first());
}

export async function readRipeBatches(
  knex: Knex,
  now: string,
): Promise<Batch[]> {
  return knex('notices')
    .where('ripe_at', '<=', now)
    .groupBy('batch')
    .select('batch')
    .min({ oldest: 'ripe_at' })
    .max({ newest: 'ripe_at' });
}

/** Their entries' ids, oldest first. */
export async function readRipeNotices(
  knex: Knex,
  batch: string,
  now: string,
): Promise<string[]> {
  return notices(knex)
    .where({ batch })
    .where('ripe_at', '<=', now)
    .orderBy('entry_id')
    .pluck('entry_id');
}

/** Deletes the rows, and tells whether all were still there. */
export async function takeEntries(
  tx: Knex.Transaction,
  table: 'outbox' | 'notices',
  entryIds: string[],
): Promise<boolean> {
  const counts = await inBatches(entryIds, async ids => [
    await tx(table).whereIn('entry_id', ids).delete(),
  ]);
  return counts.reduce((sum, count) => sum + count, 0) === entryIds.length;
}
