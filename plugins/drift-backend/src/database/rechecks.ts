import type { Knex } from 'knex';

export interface Recheck {
  id: string;
  at: string;
  /** In JSON. */
  request: string;
}

const rechecks = (knex: Knex) => knex<Recheck>('rechecks');

/** Also deletes those from before `oldest`. */
export async function addRecheck(
  knex: Knex,
  recheck: Recheck,
  oldest: string,
): Promise<void> {
  await rechecks(knex).where('at', '<', oldest).delete();
  await rechecks(knex).insert(recheck);
}

export async function readRechecks(
  knex: Knex,
  since: string,
): Promise<Recheck[]> {
  return rechecks(knex).where('at', '>', since);
}
