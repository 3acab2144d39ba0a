import { OPEN_STATES } from 'backstage-plugin-drift-common';
import type { Knex } from 'knex';

/** Those with a finding, an open exception or a lost hotfix, any of which a check may end. */
export async function readEntitiesWithOpenBusiness(
  knex: Knex,
  entityRefs: string[],
): Promise<string[]> {
  const among = (table: string) =>
    knex(table).whereIn('entity_ref', entityRefs).select('entity_ref');
  const rows: Array<{ entity_ref: string }> = await knex.union([
    among('findings'),
    among('exceptions').whereIn('state', OPEN_STATES),
    among('changes').where({ on_card: true }),
  ]);
  return rows.map(row => row.entity_ref);
}
