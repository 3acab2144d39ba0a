import type { Knex } from 'knex';
import type { Settings } from '../model/settings';
import {
  type CurrentEntity,
  toCurrentEntity,
} from '../model/status/currentEntity';
import type { StoredState } from '../model/status/entityState';
import type { Database } from './Database';
import { readOpenExceptions } from './exceptions';
import { readFindings } from './findings';
import { readRecurrences } from './recurrences';
import { readAllTargets } from './targets';

export function readStates(
  database: Database,
  entityRefs: string[],
): Promise<Map<string, StoredState>> {
  return database.snapshot(tx => readStatesIn(tx, entityRefs));
}

export async function readStatesIn(
  tx: Knex,
  entityRefs: string[],
): Promise<Map<string, StoredState>> {
  const states = new Map<string, StoredState>(
    entityRefs.map(ref => [
      ref,
      { targets: [], findings: [], exceptions: [], recurrences: [] },
    ]),
  );
  for (const target of await readAllTargets(tx, entityRefs))
    states.get(target.entityRef)?.targets.push(target);
  for (const finding of await readFindings(tx, entityRefs))
    states.get(finding.entityRef)?.findings.push(finding);
  for (const open of await readOpenExceptions(tx, entityRefs))
    states.get(open.entityRef)?.exceptions.push(open);
  for (const recurrence of await readRecurrences(tx, entityRefs))
    states.get(recurrence.entityRef)?.recurrences.push(recurrence);
  return states;
}

export async function readCurrentEntity(
  knex: Knex,
  settings: Settings,
  entityRef: string,
): Promise<CurrentEntity> {
  const states = await readStatesIn(knex, [entityRef]);
  return toCurrentEntity(
    entityRef,
    states.get(entityRef)!,
    settings,
    new Date().toISOString(),
  );
}
