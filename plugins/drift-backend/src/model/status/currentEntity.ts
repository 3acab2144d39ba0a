import { NotFoundError } from '@backstage/errors';
import type { Finding, Target } from 'backstage-plugin-drift-common';
import { UnprocessableError } from '../errors';
import { type StoredException, asOf } from '../exceptions/exception';
import type { StoredFinding } from '../finding';
import { WriteGrant } from '../scopes/WriteGrant';
import type { Settings } from '../settings';
import type { TargetResult } from '../target';
import type { EntityState } from './entityState';
import { type StoredState, deriveEntityState } from './entityState';

export const EXCEPTED =
  'An exception in force covers this value. Revoke the exception first.';

export const WITHOUT_GIT =
  'Drift has not read this target from Git, so it knows no source to go by';

export type CurrentTarget = Target &
  Pick<
    TargetResult,
    'subject' | 'inventory' | 'syncBehaviour' | 'keptBy' | 'objectHealth'
  > & {
    grant: WriteGrant;
  };

export type CurrentFinding = StoredFinding &
  Pick<Finding, 'exceptionId' | 'pendingExceptionId'>;

/** An entity at one moment, with what its page leaves out. */
export interface CurrentEntity {
  entityRef: string;
  now: string;
  /** As its page shows it. */
  state: EntityState;
  targets: CurrentTarget[];
  findings: CurrentFinding[];
  exceptions: StoredException[];
}

export function toCurrentEntity(
  entityRef: string,
  stored: StoredState,
  settings: Settings,
  now: string,
): CurrentEntity {
  const state = deriveEntityState(stored, { ...settings, now });
  const findings = new Map(stored.findings.map(one => [one.id, one]));
  return {
    entityRef,
    now,
    state,
    targets: state.targets.map((target, index) => {
      const { subject, inventory, syncBehaviour, keptBy, objectHealth } =
        stored.targets[index].result ?? {};
      const grant = new WriteGrant(settings, subject);
      return {
        ...target,
        subject,
        inventory,
        syncBehaviour,
        keptBy,
        objectHealth,
        grant,
      };
    }),
    findings: state.findings.map(({ id, exceptionId, pendingExceptionId }) => ({
      ...findings.get(id)!,
      exceptionId,
      pendingExceptionId,
    })),
    exceptions: stored.exceptions.map(exception => asOf(exception, now)),
  };
}

/** Why nothing can be written from what is known of a target. */
export function whyNotWritable({ report, problem, withoutGit }: Target) {
  if (report)
    return 'Another system reports this target, so only that system can change it';
  if (withoutGit) return WITHOUT_GIT;
  return problem && `The target is Unknown: ${problem.message}`;
}

export function requireKnownTarget(
  { entityRef, targets }: CurrentEntity,
  name: string,
): CurrentTarget {
  const target = targets.find(one => one.name === name);
  if (!target) throw new NotFoundError(`${entityRef} has no target ${name}`);
  const obstacle = whyNotWritable(target);
  if (obstacle) throw new UnprocessableError(obstacle);
  return target;
}
