import type { Deployer } from 'backstage-plugin-drift-common';
import { type Json, resourceKey } from 'backstage-plugin-drift-engine';
import type { Knex } from 'knex';
import type { GrantSubject } from '../targets/coverage';

export type DeployerAddress = NonNullable<Deployer['resource']>;

/** A pause as one Application, Kustomization or HelmRelease has it. */
export interface PushedPause {
  address: DeployerAddress;
  entityRef: string;
  target: string;
  exceptionId: string;
  subject?: GrantSubject;
  /** Stored before the object is touched: what to put back. Null stands for an absent field. */
  original?: { uid: Json; value: Json };
  /** The object has been seen paused. */
  holds?: boolean;
  /** Somebody resumed it during the pause. */
  isLifted?: boolean;
  /** Those of the target when the pause was pushed. */
  namespaces?: string[];
  /** Why it does not hold, with what to commit instead. */
  obstacle?: {
    reason: string;
    snippet?: string;
    retryAt?: string;
    waitMs?: number;
  };
}

interface Row {
  deployer: string;
  details: string;
}

const pauses = (knex: Knex) => knex<Row>('pushed_pauses');

export const keyOfDeployer = (address: DeployerAddress) =>
  `${address.cluster ?? address.instance} ${resourceKey(address)}`;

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
