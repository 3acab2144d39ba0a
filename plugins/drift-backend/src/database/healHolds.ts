import type { Knex } from 'knex';
import type { EntityChange } from './Database';

export interface HealHold {
  findingId: string;
  /** The hold ends when the live value changes. Without this it stands at any value. */
  liveHash?: string;
  reason: string;
  until: string;
}

interface Row {
  finding_id: string;
  entity_ref: string;
  live_hash: string | null;
  reason: string;
  until: string;
}

const holds = (knex: Knex) => knex<Row>('heal_holds');

export async function readHolds(
  knex: Knex,
  entityRef: string,
  now: string,
): Promise<HealHold[]> {
  const rows = await holds(knex)
    .where({ entity_ref: entityRef })
    .where('until', '>', now);
  return rows.map(({ finding_id, live_hash, reason, until }) => ({
    findingId: finding_id,
    liveHash: live_hash ?? undefined,
    reason,
    until,
  }));
}

export async function writeHold(
  { tx, entityRef, now, announce, redact }: EntityChange,
  { findingId, liveHash, reason, until }: HealHold,
): Promise<void> {
  const entity = { entity_ref: entityRef };
  await holds(tx).where(entity).where('until', '<=', now).delete();
  await holds(tx)
    .insert({
      ...entity,
      finding_id: findingId,
      live_hash: liveHash ?? null,
      ...redact({ reason }),
      until,
    })
    .onConflict('finding_id')
    .merge();
  announce();
}

export async function deleteHolds(
  knex: Knex,
  findingIds: string[],
): Promise<void> {
  await holds(knex).whereIn('finding_id', findingIds).delete();
}
