import type { TrendPoint } from 'backstage-plugin-drift-common';
import type { Knex } from 'knex';
import { inBatches } from '../util/batches';

export interface TrendRow extends TrendPoint {
  entity_ref: string;
  target: string;
}

/** The rows are all of one day. It also deletes the days up to `oldest`. */
export function replaceTrendDay(
  knex: Knex,
  rows: TrendRow[],
  oldest: string,
): Promise<void> {
  return knex.transaction(async tx => {
    await tx('trend')
      .where({ day: rows[0].day })
      .orWhere('day', '<=', oldest)
      .delete();
    await inBatches(rows, batch =>
      tx<TrendRow>('trend').insert(batch).returning('day'),
    );
  });
}

/** Both days are left out. */
export async function readTrendBetween(
  knex: Knex,
  after: string,
  before: string,
): Promise<TrendRow[]> {
  return knex<TrendRow>('trend')
    .where('day', '>', after)
    .where('day', '<', before)
    .orderBy('day');
}
