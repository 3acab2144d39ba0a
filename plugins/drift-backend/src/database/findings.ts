import type { Knex } from 'knex';
import type { HashedFinding, StoredFinding } from '../model/finding';
import type { EntityChange } from './Database';

interface Row {
  id: string;
  entity_ref: string;
  target: string;
  live_hash: string;
  difference: string;
  first_seen_at: string;
  changed_at: string;
  entry_id: string | null;
  redacted: boolean;
}

const findings = (knex: Knex) => knex<Row>('findings');

/** Also those of targets that are no longer active. */
export async function readFindings(
  knex: Knex,
  entityRefs: string[],
): Promise<StoredFinding[]> {
  const rows = await knex('findings')
    .leftJoin('attributions', 'attributions.entry_id', 'findings.entry_id')
    .whereIn('entity_ref', entityRefs)
    .select<Array<Row & { actor: string | null }>>('findings.*', 'actor');
  return rows.map(row => ({
    id: row.id,
    entityRef: row.entity_ref,
    target: row.target,
    liveHash: row.live_hash,
    difference: JSON.parse(row.difference),
    firstSeenAt: row.first_seen_at,
    changedAt: row.changed_at,
    actor: row.actor ? JSON.parse(row.actor) : undefined,
    redacted: Boolean(row.redacted),
  }));
}

/** Stores new values, with the journal entry that records them. */
export async function writeFinding(
  { tx, entityRef, now }: EntityChange,
  {
    id,
    target,
    liveHash,
    difference,
    redacted,
  }: HashedFinding & Pick<StoredFinding, 'redacted'>,
  entryId: string | undefined,
): Promise<void> {
  await findings(tx)
    .insert({
      id,
      entity_ref: entityRef,
      target,
      live_hash: liveHash,
      difference: JSON.stringify(difference),
      first_seen_at: now,
      changed_at: now,
      entry_id: entryId ?? null,
      redacted,
    })
    .onConflict('id')
    .merge(['live_hash', 'difference', 'changed_at', 'entry_id']);
}

/** Stores another description of the same values. */
export async function amendFinding(
  { tx }: EntityChange,
  { id, difference }: HashedFinding,
): Promise<void> {
  await findings(tx)
    .where({ id })
    .update({ difference: JSON.stringify(difference) });
}

export async function deleteFinding(
  { tx }: EntityChange,
  id: string,
): Promise<void> {
  await findings(tx).where({ id }).delete();
}

/** The entity that has, or lately had, a finding. */
export async function readEntityOfFinding(
  knex: Knex,
  id: string,
): Promise<string | undefined> {
  if (!/^[0-9a-f]{24}$/.test(id)) return undefined;
  const row: { entity_ref: string } | undefined =
    (await findings(knex).where({ id }).first()) ??
    (await knex('recurrences').where({ finding_id: id }).first());
  return row?.entity_ref;
}
