import { NotFoundError } from '@backstage/errors';
import type { Finding, Target } from 'backstage-plugin-drift-common';
import type { Knex } from 'knex';
import type { StoredException } from '../database/exceptions';
import type { StoredFinding } from '../database/findings';
import type { TargetResult } from '../database/targets';
import { asOf } from '../exceptions/state';
import type { Settings } from '../settings';
import { type StoredState, deriveEntityState } from '../status/entityState';
import { readStatesIn } from '../status/readStates';
import { UnprocessableError } from './errors';
import { WriteGrant } from './WriteGrant';

export const EXCEPTED =
  'An exception in force covers this value. Revoke the exception first.';

export type TargetSituation = Target &
  Pick<TargetResult, 'subject' | 'inventory' | 'syncBehaviour'> & {
    grant: WriteGrant;
  };

export type FindingSituation = StoredFinding &
  Pick<Finding, 'exceptionId' | 'pendingExceptionId'>;

/** An entity as its page shows it at one moment, with what the page leaves out. */
export interface Situation {
  entityRef: string;
  now: string;
  targets: TargetSituation[];
  findings: FindingSituation[];
  exceptions: StoredException[];
}

export function toSituation(
  entityRef: string,
  stored: StoredState,
  settings: Settings,
): Situation {
  const now = new Date().toISOString();
  const state = deriveEntityState(stored, { ...settings, now });
  const findings = new Map(stored.findings.map(one => [one.id, one]));
  return {
    entityRef,
    now,
    targets: state.targets.map((target, index) => {
      const { subject, inventory, syncBehaviour } =
        stored.targets[index].result ?? {};
      const grant = new WriteGrant(settings.scopes, subject);
      return { ...target, subject, inventory, syncBehaviour, grant };
    }),
    findings: state.findings.map(({ id, exceptionId, pendingExceptionId }) => ({
      ...findings.get(id)!,
      exceptionId,
      pendingExceptionId,
    })),
    exceptions: stored.exceptions.map(exception => asOf(exception, now)),
  };
}

export async function readSituation(
  knex: Knex,
  settings: Settings,
  entityRef: string,
): Promise<Situation> {
  const states = await readStatesIn(knex, [entityRef]);
  return toSituation(entityRef, states.get(entityRef)!, settings);
}

/** Why nothing can be written from what is known of a target. */
export function whyNotWritable({ report, problem }: Target) {
  if (report)
    return 'Another system reports this target, so only that system can change it';
  return problem && `The target is Unknown: ${problem.message}`;
}

export function requireKnownTarget(
  { entityRef, targets }: Situation,
  name: string,
): TargetSituation {
  const target = targets.find(one => one.name === name);
  if (!target) throw new NotFoundError(`${entityRef} has no target ${name}`);
  const obstacle = whyNotWritable(target);
  if (obstacle) throw new UnprocessableError(obstacle);
  return target;
}
