import type { Knex } from 'knex';
import { type PushedPause, keyOfDeployer } from '../model/pushedPause';

interface Row {
  deployer: string;
  details: string;
}

const pauses = (knex: Knex) => knex<Row>('pushed_pauses');

/** By `keyOfDeployer`. */
export async function readPushedPauses(
  knex: Knex,
): Promise<Map<string, PushedPause>> {
  const rows = await pauses(knex);
  return new Map(rows.map(row => [row.deployer, JSON.parse(row.details)]));
}

export async function writePushedPause(
  knex: Knex,
  pause: PushedPause,
): Promise<void> {
  await pauses(knex)
    .insert({
      deployer: keyOfDeployer(pause.address),
      details: JSON.stringify(pause),
    })
    .onConflict('deployer')
    .merge();
}

export async function deletePushedPause(
  knex: Knex,
  { address }: PushedPause,
): Promise<void> {
  await pauses(knex)
    .where({ deployer: keyOfDeployer(address) })
    .delete();
}
