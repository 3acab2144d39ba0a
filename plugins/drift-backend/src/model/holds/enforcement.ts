import type {
  DriftException,
  Enforcement,
} from 'backstage-plugin-drift-common';
import type { Deployers } from '../Deployers';
import { leftoverRuleOf, standingRules } from '../exceptions/committedRules';
import type { StoredException } from '../exceptions/exception';
import type { CurrentEntity, CurrentTarget } from '../status/currentEntity';
import { type StoredHold, idOfHold } from './hold';
import { type WantedHold, concerns, wantedHolds } from './wanted';

const sentence = (text: string) => text.replace(/\.?$/, '.');

function enforcementOf(
  { exception, target, address, scope }: WantedHold,
  holds: StoredHold[],
  deployers: Deployers,
): Enforcement {
  const id = idOfHold({ exceptionId: exception.id, address });
  const { held, obstacle } = holds.find(one => idOfHold(one) === id) ?? {};
  const { name, object } = target.deployer!;
  if (held && !held.notYet && !obstacle) {
    const what = {
      fields: `${name} leaves this alone`,
      objects: `${name} leaves the whole objects alone`,
      deployment: `${object} is paused`,
    }[held.reach];
    const message = held.remark ?? `${what} until the end.`;
    return { enforced: true, reach: held.reach, message };
  }
  const lead = scope.parts ? 'Not enforced' : 'Not paused';
  if (!obstacle)
    return {
      enforced: false,
      pending: true,
      message: `${lead} yet: ${held?.notYet ?? `Drift is about to tell ${name}`}.`,
    };
  return {
    enforced: false,
    message: `${lead}: ${sentence(obstacle.reason)}`,
    snippet:
      (obstacle.snippet ?? deployers.of(address)?.snippet?.(address, scope)) ||
      undefined,
  };
}

/** Something may deploy the target, and Drift does not know its object. */
function whyOutOfReach(target: CurrentTarget): string | undefined {
  const { deployer, keptBy, subject, sourceType, report } = target;
  if (report || deployer?.resource) return undefined;
  const name = deployer?.name ?? keptBy;
  if (name)
    return `${name} deploys this, and the entity names no object of it that Drift could hold`;
  return subject || sourceType === 'path'
    ? undefined
    : 'Drift has never been able to read this target, so it cannot stop its deployer';
}

/** How an exception stands with the deployers of its targets. Of several, one that is not enforced is named. */
export function describeEnforcement(
  exception: StoredException,
  entity: CurrentEntity,
  holds: StoredHold[],
  deployers: Deployers,
): Pick<DriftException, 'enforcement' | 'leftoverRule'> {
  if (exception.state !== 'approved')
    return { leftoverRule: leftoverRuleOf(exception, entity) };
  const all = wantedHolds(exception, entity).map(wanted =>
    enforcementOf(wanted, holds, deployers),
  );
  const lead = exception.kind === 'pause' ? 'Not paused' : 'Not enforced';
  for (const target of entity.targets) {
    const reason = whyOutOfReach(target);
    if (reason && concerns(exception, target, entity))
      all.push({ enforced: false, message: `${lead}: ${reason}.` });
  }
  for (const rule of standingRules(exception, entity.targets))
    all.push({
      enforced: true,
      message: `An ignore rule enforces this. It has no end, so remove it with the exception: ${rule}`,
    });
  return { enforcement: all.find(({ enforced }) => !enforced) ?? all[0] };
}
