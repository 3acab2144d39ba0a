import { NotFoundError } from '@backstage/errors';
import type { Claim, ClaimState } from 'backstage-plugin-drift-common';
import type { Knex } from 'knex';
import {
  readBlockingClaims,
  readClaims,
  writeClaim,
} from '../../database/claims';
import type { Database } from '../../database/Database';
import { appendToJournal } from '../../database/journal';
import { placeOf, toClaim } from '../../model/scopes/claims';
import { lockClaimsOn } from '../../services/Claims';

const sortKey = ({ entityRef, cluster, namespace, id }: Claim) =>
  [entityRef, cluster, namespace, id].join(' ');

/** All but those that a scope grants by name, which are not an admin's to decide here. */
export async function listClaims(
  knex: Knex,
  states?: ClaimState[],
): Promise<Claim[]> {
  const decided = (await readClaims(knex))
    .filter(
      ({ state, decidedBy }) => state !== 'waiting' && decidedBy !== 'scope',
    )
    .map(toClaim);
  // An admin's decision is newer than the check that still waits for it. A deployer's may be about another target.
  const byDeployer = decided.filter(
    ({ decidedBy }) => decidedBy === 'deployer',
  );
  const others = decided.filter(({ decidedBy }) => decidedBy !== 'deployer');
  const byId = new Map(
    [...byDeployer, ...(await readBlockingClaims(knex)), ...others].map(
      claim => [claim.id, claim],
    ),
  );
  return [...byId.values()]
    .filter(({ state }) => states?.includes(state) ?? true)
    .sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));
}

/** An admin's decision stands until an admin changes it. */
export async function decideClaim(
  database: Database,
  {
    id,
    state,
    actor,
    comment,
  }: {
    id: string;
    state: 'confirmed' | 'refused';
    actor: string;
    comment?: string;
  },
): Promise<Claim> {
  const claim = (await listClaims(database.knex)).find(one => one.id === id);
  if (!claim) throw new NotFoundError('There is no such claim');
  const { entityRef, owner = '', cluster, namespace = '', location } = claim;
  return database.change(entityRef, async change => {
    const decided = {
      ...{ entityRef, owner, cluster, namespace, location },
      ...{ state, decidedBy: actor, decidedAt: change.now },
    };
    await lockClaimsOn(change.tx, decided);
    await writeClaim(change.tx, decided);
    await appendToJournal(change, {
      type: `claim.${state}`,
      actor,
      cluster,
      findings: [],
      reason: comment,
      comment: `The claim on ${placeOf(claim)}`,
    });
    return toClaim(decided);
  });
}
