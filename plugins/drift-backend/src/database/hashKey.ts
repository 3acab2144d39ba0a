import type { Knex } from 'knex';
import { randomBytes } from 'node:crypto';

/** The installation's own random key, made on first use. */
export async function loadHashKey(knex: Knex): Promise<string> {
  const key = 'hashKey';
  await knex('settings')
    .insert({ key, value: randomBytes(32).toString('hex') })
    .onConflict('key')
    .ignore();
  const [{ value }] = await knex<{ key: string; value: string }>(
    'settings',
  ).where({ key });
  return value;
}
