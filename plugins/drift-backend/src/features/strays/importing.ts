import { InputError } from '@backstage/errors';
import type { Knex } from 'knex';
import { readTargets } from '../../database/targets';
import { identify } from '../../model/finding';
import type { StoredStray } from './StrayService';

/** The stray as a finding of a target in its cluster, so that it can be adopted there. */
export async function asFindingOf(
  knex: Knex,
  stray: StoredStray,
  { entityRef, target }: { entityRef: string; target: string },
): Promise<StoredStray> {
  const cluster = stray.target;
  const targets = await readTargets(knex, [entityRef]);
  const isThere = targets.some(
    ({ name, description }) =>
      name === target && description.cluster === cluster,
  );
  if (!isThere)
    throw new InputError(
      `target: ${entityRef} has none of that name in cluster ${cluster}`,
    );
  const { id } = identify(stray.difference, { entityRef, target, cluster });
  return { ...stray, id, entityRef, target };
}
