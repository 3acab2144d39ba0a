import type { Knex } from 'knex';
import { setTimeout as sleep } from 'node:timers/promises';
import { isPostgres } from './dialect';

const LONGEST_WAIT_MS = 15_000;

/** PostgreSQL keeps an old row for as long as an earlier transaction could see it. */
async function awaitEarlierTransactions(knex: Knex): Promise<void> {
  const { rows } = await knex.raw<{ rows: Array<{ id: string }> }>(
    'select (txid_current() % 4294967296)::text as id',
  );
  const findEarlier = () =>
    knex('pg_stat_activity')
      .whereRaw(
        'greatest(age(backend_xid), age(backend_xmin)) >= age(?::xid)',
        [rows[0].id],
      )
      .first('pid');
  const deadline = Date.now() + LONGEST_WAIT_MS;
  while (Date.now() < deadline && (await findEarlier())) await sleep(50);
}

/** Rewrites the tables' files, where deleted and replaced rows otherwise stay readable. */
export async function eraseDeleted(
  knex: Knex,
  tables: string[],
): Promise<void> {
  if (!isPostgres(knex)) {
    await knex.raw('vacuum');
    await knex.raw('pragma wal_checkpoint(truncate)');
    return;
  }
  await awaitEarlierTransactions(knex);
  // The planner's statistics hold samples of the columns.
  for (const table of tables)
    await knex.raw('vacuum (full, analyze) ??', [table]);
  await awaitEarlierTransactions(knex);
  await knex.raw('vacuum full pg_statistic');
}
