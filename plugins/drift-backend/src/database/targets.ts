import type { ResourceRef, TargetProblem } from 'backstage-plugin-drift-common';
import type { Knex } from 'knex';
import type {
  StoredTarget,
  TargetDescription,
  TargetResult,
} from '../model/target';
import {
  type TargetKey,
  checkTimes,
  leavingRound,
  lockManyTargets,
  markUnchecked,
  updateTargets,
} from './checkTimes';
import { groupBy } from '../util/lists';
import type { EntityChange } from './Database';
import { markLeft, markReturned } from './departures';

interface Row {
  entity_ref: string;
  name: string;
  active: boolean;
  reported: boolean;
  position: number;
  description: string;
  problem: string | null;
  checked_at: string | null;
  result: string | null;
  result_at: string | null;
  round_id: string | null;
}

type TimedRow = Row & { checkedAt: string | null; resultAt: string | null };

const targets = (knex: Knex) => knex<Row>('targets');

const timedTargets = (knex: Knex) =>
  knex('targets').select('*').select<TimedRow[]>(checkTimes(knex));

/** The active targets that the catalog names, each entity's in the order of its annotation. */
export function readTargets(
  knex: Knex,
  entityRefs: string[],
): Promise<StoredTarget[]> {
  return selectTargets(knex, entityRefs, { reported: false });
}

/** The catalog's active targets, then the reported ones by name. */
export function readAllTargets(
  knex: Knex,
  entityRefs: string[],
): Promise<StoredTarget[]> {
  return selectTargets(knex, entityRefs, {});
}

async function selectTargets(
  knex: Knex,
  entityRefs: string[],
  filter: Partial<Row>,
): Promise<StoredTarget[]> {
  const rows = await timedTargets(knex)
    .whereIn('entity_ref', entityRefs)
    .where({ active: true, ...filter })
    .orderBy(['reported', 'position', 'name']);
  return rows.map(fromRow);
}

/** Also one that is no longer active. Undefined if no check of it has worked. */
export async function readEverChecked(
  knex: Knex,
  { entityRef, target }: { entityRef: string; target: string },
): Promise<StoredTarget | undefined> {
  const [row] = await timedTargets(knex)
    .where({ entity_ref: entityRef, name: target })
    .whereNotNull('result');
  return row && fromRow(row);
}

export function readEverCheckedEntities(
  knex: Knex,
  among: string[],
): Promise<string[]> {
  return targets(knex)
    .whereIn('entity_ref', among)
    .whereNotNull('result')
    .pluck('entity_ref');
}

/** Those of a cluster that are active, or have only just left. */
export async function readTargetsIn(
  knex: Knex,
  cluster: string,
): Promise<StoredTarget[]> {
  const rows = await timedTargets(knex)
    .where({ active: true })
    .orWhereNotNull('left_at');
  return rows
    .map(fromRow)
    .filter(({ description }) => description.cluster === cluster);
}

export async function markTaken(
  tx: Knex,
  from: { entityRef: string; target: string },
  takenBy: { entityRef: string; target: string },
): Promise<void> {
  const entity = { entity_ref: from.entityRef };
  const message = `${takenBy.entityRef} has taken this deployment over`;
  const problem: TargetProblem = { type: 'config', message, takenBy };
  // This also takes the entity's lock.
  await tx('entities').where(entity).increment('version');
  await targets(tx)
    .where({ ...entity, name: from.target })
    .update({
      problem: JSON.stringify(problem),
      result: null,
      result_at: null,
    });
}

function fromRow(row: TimedRow): StoredTarget {
  return {
    entityRef: row.entity_ref,
    name: row.name,
    description: JSON.parse(row.description),
    problem: row.problem ? JSON.parse(row.problem) : undefined,
    checkedAt: row.checkedAt ?? undefined,
    result: row.result ? JSON.parse(row.result) : undefined,
    resultAt: row.resultAt ?? undefined,
  };
}

export async function readInventory(
  knex: Knex,
  entityRef: string,
  { name, cluster }: { name: string; cluster: string },
): Promise<ResourceRef[]> {
  const [target] = await selectTargets(knex, [entityRef], { name });
  const inventory = target?.result?.inventory;
  return inventory?.cluster === cluster ? inventory.objects : [];
}

/** The entities for which the catalog names a target. */
export async function readEntityRefs(knex: Knex): Promise<string[]> {
  const rows = await targets(knex)
    .distinct('entity_ref')
    .where({ active: true, reported: false });
  return rows.map(row => row.entity_ref);
}

/** Makes these the catalog's active targets. The others keep their findings for a while, in case they return. */
export async function setActiveTargets(
  { tx, entityRef, now, announce }: EntityChange,
  active: Array<{ name: string; description: TargetDescription }>,
): Promise<void> {
  const known = await targets(tx)
    .where({ entity_ref: entityRef })
    .select('name', 'active', 'reported', 'description', 'result');
  for (const { name, ...was } of known.filter(({ reported }) => !reported)) {
    const which = { entity_ref: entityRef, name };
    const isActive = active.some(target => target.name === name);
    if (was.active && !isActive) await markLeft(tx, which, now);
    if (!was.active && isActive) await markReturned(tx, which);
  }
  await targets(tx)
    .where({ entity_ref: entityRef, reported: false })
    .update({ active: false });
  for (const [position, { name, ...target }] of active.entries()) {
    const description = JSON.stringify(target.description);
    const before = known.find(row => row.name === name);
    // Nothing watched it while it was away, and a check of another source or cluster says nothing about this one.
    const isUnchecked =
      before && (!before.active || before.description !== description);
    if (isUnchecked) await markUnchecked(tx, { entityRef, name });
    const undeployed = before &&
      before.description !== description && {
        result:
          before.result &&
          JSON.stringify({
            ...JSON.parse(before.result),
            deployedRevision: undefined,
          }),
      };
    await targets(tx)
      .insert({
        entity_ref: entityRef,
        name,
        active: true,
        position,
        description,
        ...undeployed,
      })
      .onConflict(['entity_ref', 'name'])
      .merge();
  }
  announce();
}

export async function writeReportedTarget(
  { tx, entityRef }: EntityChange,
  name: string,
  description: TargetDescription,
): Promise<void> {
  await targets(tx)
    .insert({
      entity_ref: entityRef,
      name,
      active: true,
      reported: true,
      position: 0,
      description: JSON.stringify(description),
    })
    .onConflict(['entity_ref', 'name'])
    .merge(['description']);
}

/** Tells whether there was one. */
export async function deleteReportedTarget(
  { tx, entityRef, announce }: EntityChange,
  name: string,
): Promise<boolean> {
  const deleted = await targets(tx)
    .where({ entity_ref: entityRef, name, reported: true })
    .delete();
  announce();
  return deleted > 0;
}

export async function writeCheck(
  { tx, entityRef, now, redact }: EntityChange,
  name: string,
  outcome: { problem: TargetProblem } | { result: TargetResult },
): Promise<void> {
  const columns =
    'problem' in outcome
      ? {
          ...leavingRound(tx),
          problem: JSON.stringify(redact(outcome.problem)),
        }
      : {
          problem: null,
          result: JSON.stringify(redact(outcome.result)),
          result_at: now,
        };
  await targets(tx)
    .where({ entity_ref: entityRef, name })
    .update({ ...columns, checked_at: now });
}

/** `writeCheck` for many targets that could not be checked. */
export async function writeProblems(
  { tx, now, redact }: Pick<EntityChange, 'tx' | 'now' | 'redact'>,
  checks: Array<TargetKey & { problem: TargetProblem }>,
): Promise<void> {
  await lockManyTargets(tx);
  const alike = groupBy(checks, one => JSON.stringify(redact(one.problem)));
  for (const [problem, keys] of alike)
    await updateTargets(tx, keys, {
      ...leavingRound(tx),
      problem,
      checked_at: now,
    });
}

/** `writeCheck` for many targets. */
export async function writeResults(
  { tx, now, redact }: Pick<EntityChange, 'tx' | 'now' | 'redact'>,
  results: Array<TargetKey & { result: TargetResult }>,
): Promise<void> {
  if (!results.length) return;
  await lockManyTargets(tx);
  const rows = results.flatMap(({ entityRef, name, result }) => [
    entityRef,
    name,
    JSON.stringify(redact(result)),
  ]);
  await tx.raw(
    `with given (given_ref, given_name, given_result) as (values ${results.map(() => '(?, ?, ?)').join()})
    update targets set problem = null, result = given_result, checked_at = ?, result_at = ?
    from given where entity_ref = given_ref and name = given_name`,
    [...rows, now, now],
  );
}

export async function hasUncheckedTarget(knex: Knex): Promise<boolean> {
  return Boolean(
    await targets(knex).where({ active: true, checked_at: null }).first('name'),
  );
}
