import type { Knex } from 'knex';

export const isPostgres = (knex: Knex) => knex.client.config.client === 'pg';

/** Held until the transaction ends. SQLite runs one transaction at a time anyway. */
export async function lock(tx: Knex.Transaction, name: string): Promise<void> {
  if (isPostgres(tx))
    await tx.raw('select pg_advisory_xact_lock(hashtext(?))', [
      `drift ${name}`,
    ]);
}
