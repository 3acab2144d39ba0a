import type { Knex } from 'knex';
import { HealPolicy } from '../model/healing/HealPolicy';
import type { HealHold } from '../model/healing/hold';
import type { HealSettings } from '../model/healing/settings';
import type { CurrentEntity } from '../model/status/currentEntity';
import { describeStop } from '../model/write';
import { HOUR_MS, shift } from '../util/durations';
import type { EntityChange } from './Database';
import { readSwitch, readWrites } from './writes';

interface Row {
  finding_id: string;
  entity_ref: string;
  live_hash: string | null;
  reason: string;
  until: string;
}

const holds = (knex: Knex) => knex<Row>('heal_holds');

export async function readHealHolds(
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

export async function writeHealHold(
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

export async function deleteHealHolds(
  knex: Knex,
  findingIds: string[],
): Promise<void> {
  await holds(knex).whereIn('finding_id', findingIds).delete();
}

export async function readHealPolicy(
  knex: Knex,
  settings: HealSettings,
  entity: CurrentEntity,
): Promise<HealPolicy> {
  if (!settings.rules.some(({ mode }) => mode === 'heal'))
    return new HealPolicy(settings, entity, {
      heals: [],
      reverts: [],
      holds: [],
    });
  const { entityRef, now } = entity;
  const since = shift(now, -HOUR_MS);
  const { stopped } = await readSwitch(knex);
  return new HealPolicy(settings, entity, {
    halt: stopped && describeStop(stopped),
    holds: await readHealHolds(knex, entityRef, now),
    heals: await readWrites(knex, { type: 'write.healed', since }),
    reverts: await readWrites(knex, {
      type: 'write.reverted',
      entityRef,
      since,
    }),
  });
}
