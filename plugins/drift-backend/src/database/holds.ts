import type { Knex } from 'knex';
import { type StoredHold, idOfHold } from '../model/holds/hold';

interface Row {
  id: string;
  entity_ref: string;
  details: string;
}

const holds = (knex: Knex) => knex<Row>('holds');

export async function readHolds(
  knex: Knex,
  entityRefs?: string[],
): Promise<StoredHold[]> {
  const query = holds(knex).orderBy('id');
  if (entityRefs) query.whereIn('entity_ref', entityRefs);
  return (await query).map(row => JSON.parse(row.details));
}

export async function writeHold(knex: Knex, hold: StoredHold): Promise<void> {
  await holds(knex)
    .insert({
      id: idOfHold(hold),
      entity_ref: hold.entityRef,
      details: JSON.stringify(hold),
    })
    .onConflict('id')
    .merge();
}

export async function deleteHold(knex: Knex, hold: StoredHold): Promise<void> {
  await holds(knex)
    .where({ id: idOfHold(hold) })
    .delete();
}
