import type {
  Difference,
  HandOverRule,
  ResourceRef,
} from 'backstage-plugin-drift-common';
import { ANY_STEP, fieldSteps } from 'backstage-plugin-drift-common';
import { matchesWildcard } from 'backstage-plugin-drift-engine';
import { namespaceOf } from '../scopes/coverage';

/** What holds little else than the whole of a workload. */
const WRAPPERS = ['spec', 'template', 'jobTemplate'];

export const namesObject = (rule: HandOverRule, resource: ResourceRef) =>
  resource.kind === rule.kind &&
  (namespaceOf(resource) ?? rule.namespace) === rule.namespace &&
  matchesWildcard(rule.name ?? '*', resource.name);

/** Whether a finding is the named controller's write at the rule's path. */
export function handsOver(
  rule: HandOverRule,
  { target, manager, resource, field }: Difference & { target: string },
): boolean {
  const steps = fieldSteps(field);
  return (
    target === rule.target &&
    manager === rule.manager &&
    steps.length > 0 &&
    namesObject(rule, resource) &&
    fieldSteps(rule.path ?? '').every(
      (step, index) =>
        index < steps.length && (step === ANY_STEP || step === steps[index]),
    )
  );
}

/** Set if the rule needs an admin. */
export function whyBroad({ kind, name, path }: HandOverRule) {
  if (!name || name.includes('*'))
    return `It covers any number of objects of the kind ${kind}`;
  const named = fieldSteps(path ?? '').filter(step => step !== ANY_STEP);
  return named.length < 2 || named.every(step => WRAPPERS.includes(step))
    ? 'It covers the whole object, or a whole section of it'
    : undefined;
}
