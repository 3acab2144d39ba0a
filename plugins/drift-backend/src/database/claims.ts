import type { Claim, TargetProblem } from 'backstage-plugin-drift-common';
import type { Knex } from 'knex';
import type { StoredClaim } from '../model/scopes/claims';

interface Row {
  entity_ref: string;
  owner: string;
  cluster: string;
  namespace: string;
  state: StoredClaim['state'];
  decided_by: string;
  decided_at: string;
  location: string | null;
  targets: string | null;
}

const KEY: Array<keyof Row> = ['entity_ref', 'owner', 'cluster', 'namespace'];

export async function readClaims(
  knex: Knex,
  {
    entityRefs,
    ...place
  }: { entityRefs?: string[]; cluster?: string; namespace?: string } = {},
): Promise<StoredClaim[]> {
  const query = knex<Row>('claims').where(place);
  if (entityRefs) query.whereIn('entity_ref', entityRefs);
  return (await query).map(
    ({ entity_ref, decided_by, decided_at, location, targets, ...row }) => ({
      ...row,
      entityRef: entity_ref,
      decidedBy: decided_by,
      decidedAt: decided_at,
      location: location ?? undefined,
      targets: targets ? JSON.parse(targets) : undefined,
    }),
  );
}

export async function writeClaim(
  knex: Knex,
  claim: StoredClaim,
): Promise<void> {
  const { entityRef, owner, cluster, namespace, state } = claim;
  await knex<Row>('claims')
    .insert({
      entity_ref: entityRef,
      owner,
      cluster,
      namespace,
      state,
      decided_by: claim.decidedBy,
      decided_at: claim.decidedAt,
      location: claim.location ?? null,
      targets: claim.targets ? JSON.stringify(claim.targets) : null,
    })
    .onConflict(KEY)
    .merge();
}

/** Those that keep a target from being checked. Several targets may give the same one. */
export async function readBlockingClaims(knex: Knex): Promise<Claim[]> {
  const problems: string[] = await knex('targets')
    .where({ active: true })
    .whereNotNull('problem')
    .pluck('problem');
  return problems.flatMap(
    text => (JSON.parse(text) as TargetProblem).claims ?? [],
  );
}
