import type { Difference } from 'backstage-plugin-drift-common';
import type { Knex } from 'knex';
import type { EntityChange } from './Database';

/** A finding with the hash of its live value, which stays inside the backend. */
export interface HashedFinding {
  id: string;
  target: string;
  liveHash: string;
  difference: Difference;
}

export interface StoredFinding extends HashedFinding {
  entityRef: string;
  firstSeenAt: string;
}

interface Row {
  id: string;
  entity_ref: string;
  target: string;
  live_hash: string;
  difference: string;
  first_seen_at: string;
}

const findings = (knex: Knex) => knex<Row>('findings');

export function withoutHash({ id, target, difference }: HashedFinding) {
  return { id, target, ...difference };
}

/** Also those of targets that are no longer active. */
export async function readFindings(
  knex: Knex,
  entityRefs: string[],
): Promise<StoredFinding[]> {
  const rows = await findings(knex).whereIn('entity_ref', entityRefs);
  return rows.map(row => ({
    id: row.id,
    entityRef: row.entity_ref,
    target: row.target,
    liveHash: row.live_hash,
    difference: JSON.parse(row.difference),
    firstSeenAt: row.first_seen_at,
  }));
}

export async function writeFinding(
  { tx, entityRef, now }: EntityChange,
  finding: HashedFinding,
): Promise<void> {
  const { id, target, liveHash, difference } = finding;
  await findings(tx)
    .insert({
      id,
      entity_ref: entityRef,
      target,
      live_hash: liveHash,
      difference: JSON.stringify(difference),
      first_seen_at: now,
    })
    .onConflict('id')
    .merge(['live_hash', 'difference']);
}

export async function deleteFinding(
  { tx }: EntityChange,
  id: string,
): Promise<void> {
  await findings(tx).where({ id }).delete();
}
