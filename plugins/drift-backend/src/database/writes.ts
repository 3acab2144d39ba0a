import type { WriteSwitch } from 'backstage-plugin-drift-common';
import type { Knex } from 'knex';
import type { StoredWrite, WriteType } from '../model/write';
import type { EntityChange } from './Database';

interface Row {
  id: string;
  entity_ref: string;
  state: StoredWrite['state'];
  type: WriteType;
  at: string;
  details: string;
  snapshot: string;
}

const SWITCH = 'writes-stopped';
const writes = (knex: Knex) => knex<Row>('writes');

export async function storeWrite(
  { tx, redact }: EntityChange,
  { id, entityRef, state, type, at, ...details }: StoredWrite,
  snapshot: string,
): Promise<void> {
  const columns = { id, entity_ref: entityRef, state, type, at, snapshot };
  await writes(tx)
    .insert({ ...columns, details: JSON.stringify(redact(details)) })
    .onConflict('id')
    .merge();
}

/** Tells whether the write was in the state `from`. */
export async function moveWrite(
  { tx }: EntityChange,
  id: string,
  { from, to }: Record<'from' | 'to', StoredWrite['state']>,
): Promise<boolean> {
  return (
    (await writes(tx).where({ id, state: from }).update({ state: to })) > 0
  );
}

/** Newest first. */
export async function readWrites(
  knex: Knex,
  filter: Partial<Pick<StoredWrite, 'entityRef' | 'state' | 'type'>> & {
    ids?: string[];
    since?: string;
    before?: string;
  },
): Promise<StoredWrite[]> {
  const { entityRef, state, type, ids, since, before } = filter;
  const query = writes(knex)
    .select('id', 'entity_ref', 'state', 'type', 'at', 'details')
    .orderBy('at', 'desc');
  if (entityRef) query.where({ entity_ref: entityRef });
  if (state) query.where({ state });
  if (type) query.where({ type });
  if (ids) query.whereIn('id', ids);
  if (since) query.where('at', '>=', since);
  if (before) query.where('at', '<', before);
  return (await query).map(({ entity_ref, details, ...row }) => ({
    ...row,
    entityRef: entity_ref,
    ...JSON.parse(details),
  }));
}

export async function readSnapshot(knex: Knex, id: string): Promise<string> {
  return (await writes(knex).where({ id }).first())?.snapshot ?? '';
}

export async function deleteWritesBefore(
  knex: Knex,
  time: string,
): Promise<void> {
  await writes(knex)
    .where('at', '<', time)
    .whereNot({ state: 'started' })
    .delete();
}

export async function readSwitch(knex: Knex): Promise<WriteSwitch> {
  const row: { value: string } | undefined = await knex('settings')
    .where({ key: SWITCH })
    .first();
  return { stopped: row && JSON.parse(row.value) };
}

export async function writeSwitch(
  { tx, redact }: EntityChange,
  { stopped }: WriteSwitch,
): Promise<void> {
  await tx('settings').where({ key: SWITCH }).delete();
  if (stopped)
    await tx('settings').insert({
      key: SWITCH,
      value: JSON.stringify(redact(stopped)),
    });
}
