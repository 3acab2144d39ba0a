import type {
  DriftException,
  Enforcement,
} from 'backstage-plugin-drift-common';
import type { Deployers } from '../Deployers';
import { leftoverRuleOf, standingRules } from '../exceptions/committedRules';
import type { StoredException } from '../exceptions/exception';
import type { CurrentEntity } from '../status/currentEntity';
import { type StoredHold, idOfHold } from './hold';
import { type WantedHold, wantedHolds } from './wanted';

const sentence = (text: string) => text.replace(/\.?$/, '.');

function enforcementOf(
  { exception, target, address, scope }: WantedHold,
  holds: StoredHold[],
  deployers: Deployers,
): Enforcement {
  const id = idOfHold({ exceptionId: exception.id, address });
  const { held, obstacle } = holds.find(one => idOfHold(one) === id) ?? {};
  const { name, object } = target.deployer!;
  if (held && !obstacle) {
    const what = {
      fields: `${name} leaves this alone`,
      objects: `${name} leaves the whole objects alone`,
      deployment: `${object} is paused`,
    }[held.reach];
    return { enforced: true, message: held.remark ?? `${what} until the end.` };
  }
  const lead = scope.parts ? 'Not enforced' : 'Not paused';
  if (!obstacle)
    return {
      enforced: false,
      pending: true,
      message: `${lead} yet: Drift is about to tell ${name}.`,
    };
  return {
    enforced: false,
    message: `${lead}: ${sentence(obstacle.reason)}`,
    snippet:
      obstacle.snippet ?? deployers.of(address)?.snippet?.(address, scope),
  };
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
  for (const rule of standingRules(exception, entity.targets))
    all.push({
      enforced: true,
      message: `An ignore rule enforces this. It has no end, so remove it with the exception: ${rule}`,
    });
  return { enforcement: all.find(({ enforced }) => !enforced) ?? all[0] };
}
