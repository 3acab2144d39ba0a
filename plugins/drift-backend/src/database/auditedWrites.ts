import type { Actor } from 'backstage-plugin-drift-common';
import type { Knex } from 'knex';
import { createHash } from 'node:crypto';
import type { ObjectName, Write } from '../model/auditedWrite';
import { inBatches } from '../util/batches';
import { nameAuthor } from './changes';
import type { EntityChange } from './Database';

const LONGEST_PERSON = 255;

interface Row {
  id: string;
  object: string;
  at: string;
  details: string;
}

const table = (knex: Knex) => knex<Row>('audit_writes');

const hash = (...parts: string[]) =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex');

export const objectKey = (
  cluster: string,
  { group, namespace, name }: ObjectName,
) => hash(cluster, group, namespace, name);

/** The keys under which writes to an object are stored: its own, and its collection's. */
export const keysOf = (cluster: string, object: ObjectName) => [
  objectKey(cluster, object),
  objectKey(cluster, { ...object, name: '' }),
];

/** Tells how many were not known yet. */
export async function storeAuditedWrites(
  knex: Knex,
  cluster: string,
  writes: Write[],
): Promise<number> {
  const rows = writes.map(write => ({
    // A client may choose its own audit id, so the id alone could hide a later write.
    id: hash(cluster, write.auditId, write.at),
    object: objectKey(cluster, write),
    at: write.at,
    details: JSON.stringify(write),
  }));
  const added = await inBatches(rows, batch =>
    table(knex).insert(batch).onConflict('id').ignore().returning('id'),
  );
  return added.length;
}

/** Oldest first. */
export async function readAuditedWrites(
  knex: Knex,
  cluster: string,
  object: ObjectName,
  since: string,
): Promise<Write[]> {
  const rows = await table(knex)
    .whereIn('object', keysOf(cluster, object))
    .where('at', '>=', since)
    .orderBy(['at', 'id']);
  return rows.map(row => JSON.parse(row.details));
}

export async function deleteAuditedWritesBefore(
  knex: Knex,
  time: string,
): Promise<void> {
  await table(knex).where('at', '<', time).delete();
}

/** What the journal's filter finds an author by. */
const personOf = ({ userRef, username }: Actor) =>
  userRef ?? username.toLowerCase().slice(0, LONGEST_PERSON);

export async function writeAttribution(
  change: EntityChange,
  entryId: string,
  actor: Actor,
): Promise<void> {
  await change
    .tx('attributions')
    .insert({
      entry_id: entryId,
      person: actor.uncertain ? null : personOf(actor),
      actor: JSON.stringify(actor),
    })
    .onConflict('entry_id')
    .merge();
  await nameAuthor(change, entryId, actor);
  change.announce();
}
