import type { Knex } from 'knex';
import type { WatchedSpan } from '../model/changes/watched';
import type { StoredTarget } from '../model/target';
import type { EntityChange } from './Database';

const spans = (knex: Knex) => knex('watched_spans');

/** Ends a target's open span with its last good check. Call it before that is replaced. */
export async function endSpan(
  { tx }: EntityChange,
  { entityRef, name, resultAt }: StoredTarget,
): Promise<void> {
  await spans(tx)
    .where({ entity_ref: entityRef, target: name, until: null })
    .update({ until: resultAt ?? tx.ref('since') });
}

export async function beginSpan(
  change: EntityChange,
  target: StoredTarget,
): Promise<void> {
  const { entityRef, name, description } = target;
  await endSpan(change, target);
  await spans(change.tx).insert({
    entity_ref: entityRef,
    target: name,
    cluster: description.cluster ?? null,
    namespace: description.namespace ?? null,
    since: change.now,
  });
}

/** Those that reach into a period. An open one lasts up to its target's last good check. */
export async function readSpans(
  knex: Knex,
  { from, to }: { from: string; to: string },
): Promise<WatchedSpan[]> {
  const until = 'coalesce(??, ??, ??)';
  const columns = ['until', 'result_at', 'since'];
  const rows: Array<Record<keyof WatchedSpan, string>> = await spans(knex)
    .leftJoin('targets', {
      'targets.entity_ref': 'watched_spans.entity_ref',
      name: 'target',
    })
    .where('since', '<=', to)
    .whereRaw(`${until} >= ?`, [...columns, from])
    .select('target', 'cluster', 'namespace', 'since', {
      entityRef: 'watched_spans.entity_ref',
      until: knex.raw(until, columns),
    });
  return rows.map(row => ({
    ...row,
    cluster: row.cluster ?? undefined,
    namespace: row.namespace ?? undefined,
  }));
}

export async function readFirstWatched(
  knex: Knex,
): Promise<string | undefined> {
  const [{ since }] = await spans(knex).min({ since: 'since' });
  return since ?? undefined;
}

export async function deleteSpansBefore(knex: Knex, time: string) {
  await spans(knex).where('until', '<', time).delete();
}
