import type { Knex } from 'knex';

/** A person's write to an object, under a field manager that is no tool of people. */
export interface Disguise {
  /** See `objectKey`. */
  object: string;
  manager: string;
  at: string;
}

const disguises = (knex: Knex) => knex<Disguise>('disguises');

export async function writeDisguise(
  knex: Knex,
  disguise: Disguise,
): Promise<void> {
  await disguises(knex)
    .insert(disguise)
    .onConflict(['object', 'manager'])
    .merge()
    .where('disguises.at', '<', disguise.at);
}

export async function readDisguises(knex: Knex): Promise<Disguise[]> {
  return disguises(knex);
}
