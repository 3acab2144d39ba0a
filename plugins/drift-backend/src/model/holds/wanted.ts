import {
  type DriftException,
  type FieldPath,
  type HoldReach,
  ANY_STEP,
  fieldSteps,
} from 'backstage-plugin-drift-common';
import type {
  DeploymentAddress,
  HeldPart,
  Hold,
  HoldScope,
} from 'backstage-plugin-drift-node';
import { describeInterval } from '../../util/interval';
import { type StoredException, covers, pauses } from '../exceptions/exception';
import { namesObject } from '../exceptions/handOver';
import type { CurrentEntity, CurrentTarget } from '../status/currentEntity';

/** What an exception asks of one target's deployer. */
export interface WantedHold {
  exception: StoredException;
  target: CurrentTarget;
  address: DeploymentAddress;
  scope: HoldScope;
}

const KEY = /^\[([^=]+)=("(?:[^"\\]|\\.)*"|[^,\]]*)/;

function parseStep(step: string): FieldPath[number] {
  if (step === ANY_STEP) return {};
  if (/^\[(\d+|".*")\]$/.test(step)) return literal(step.slice(1, -1));
  const [, name, value] = KEY.exec(step) ?? [];
  return name ? { [name]: literal(value) } : step;
}

function literal(text: string): string | number {
  try {
    return /^["\d]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

function partsOf(
  exception: StoredException,
  target: CurrentTarget,
  { findings }: CurrentEntity,
): HeldPart[] {
  const { handOver, places } = exception;
  if (!handOver)
    return findings
      .filter(
        finding =>
          finding.target === target.name &&
          finding.difference.type !== 'unmanaged' &&
          // The deployer leaves its own settings alone.
          !finding.difference.override &&
          covers(exception, finding, target.cluster),
      )
      .map(({ difference: { resource, path, type, cause, manager } }) => ({
        resource,
        path,
        type,
        cause,
        manager,
      }));
  if (handOver.target !== target.name || places[0].cluster !== target.cluster)
    return [];
  // From the rule, since a deployer that heals leaves no finding to go by.
  const path = fieldSteps(handOver.path ?? '').map(parseStep);
  return (target.inventory?.objects ?? [])
    .filter(resource => namesObject(handOver, resource))
    .map(resource => ({ resource, path }));
}

export function concerns(
  exception: StoredException,
  target: CurrentTarget,
  entity: CurrentEntity,
): boolean {
  return exception.kind === 'pause'
    ? pauses(exception, target)
    : partsOf(exception, target, entity).length > 0;
}

/** An accepted value that has changed is held no longer. */
export function wantedHolds(
  exception: StoredException,
  entity: CurrentEntity,
): WantedHold[] {
  const { kind, handOver, requestedAt: since, expiresAt: until } = exception;
  return entity.targets.flatMap(target => {
    const address = target.deployer?.resource;
    if (!address || !concerns(exception, target, entity)) return [];
    const parts =
      kind === 'pause' ? undefined : partsOf(exception, target, entity);
    const manager = handOver?.path ? undefined : handOver?.manager;
    const scope = { parts, manager, since, until };
    return { exception, target, address, scope };
  });
}

export function namespacesOf({ inventory, namespace }: CurrentTarget) {
  const used = inventory?.objects.flatMap(object => object.namespace ?? []);
  return [...new Set(used?.length ? used : [namespace ?? ''])];
}

export const isWider = ({ scope }: WantedHold, reach: HoldReach) =>
  Boolean(scope.parts) && reach !== 'fields';

/** Why Drift may not write a hold. */
export function holdRefusal(
  { target }: WantedHold,
  { reach, edits }: Hold,
): string | undefined {
  const { problem, deployer, grant } = target;
  if (problem?.type === 'scope') return problem.message;
  if (deployer?.shared && reach === 'deployment')
    return `Other entities share its ${deployer.resource?.kind}, and a pause would stop theirs too`;
  return grant.toHold(
    namespacesOf(target),
    edits.map(({ resource }) => resource),
  )?.message;
}

/** Stopping a whole deployment is a pause, whatever the exception is called, and has a pause's limit. */
export function describeWiderHold(
  { target, scope }: WantedHold,
  reach: HoldReach,
  maxPauseDurationMs: number,
): DriftException['widerHold'] {
  const { name, object } = target.deployer!;
  if (reach === 'objects') {
    const message = `To enforce this, Drift makes ${name} leave the whole objects alone. Commits that change them wait until the end.`;
    return { reach, message };
  }
  if (Date.parse(scope.until) - Date.parse(scope.since) > maxPauseDurationMs) {
    const message = `Only a pause of all of ${object} would enforce this, and a pause lasts at most ${describeInterval(maxPauseDurationMs)}. ${name} will undo it.`;
    return { message };
  }
  const message = `To enforce this, Drift pauses all of ${object}. ${name} deploys no commit by itself until the end.`;
  return { reach, message };
}
