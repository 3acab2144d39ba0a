import type {
  Difference,
  HandOverRule,
  ResourceRef,
} from 'backstage-plugin-drift-common';
import { ANY_STEP, fieldSteps } from 'backstage-plugin-drift-common';
import { matchesWildcard } from 'backstage-plugin-drift-engine';
import type { StoredFinding } from '../finding';
import { namespaceOf } from '../scopes/coverage';

/** What holds little else than the whole of a workload. */
const WRAPPERS = ['spec', 'template', 'jobTemplate'];

export const namesObject = (rule: HandOverRule, resource: ResourceRef) =>
  resource.kind === rule.kind &&
  (namespaceOf(resource) ?? rule.namespace) === rule.namespace &&
  matchesWildcard(rule.name ?? '*', resource.name);

/** Whether a field lies within the rule's path, or holds it. */
function overlaps(
  rule: HandOverRule,
  { target, resource, field }: Difference & { target: string },
): boolean {
  const steps = fieldSteps(field);
  return (
    target === rule.target &&
    steps.length > 0 &&
    namesObject(rule, resource) &&
    fieldSteps(rule.path ?? '')
      .slice(0, steps.length)
      .every((step, index) => step === ANY_STEP || step === steps[index])
  );
}

/** Whether a finding is the named controller's write at the rule's path. */
export const handsOver = (
  rule: HandOverRule,
  finding: Difference & { target: string },
) =>
  finding.manager === rule.manager &&
  overlaps(rule, finding) &&
  fieldSteps(finding.field).length >= fieldSteps(rule.path ?? '').length;

/** Kubernetes records no manager for a scale to zero or a removal, so only the audit log can rule the controller out. */
export const mayHandOver = (
  rule: HandOverRule,
  { target, difference, actor }: StoredFinding,
) =>
  (difference.manager
    ? difference.manager === rule.manager
    : !actor?.userRef || Boolean(actor.uncertain)) &&
  overlaps(rule, { ...difference, target });

/** Set if the rule needs an admin. */
export function whyBroad({ kind, name, path }: HandOverRule) {
  if (!name || name.includes('*'))
    return `It covers any number of objects of the kind ${kind}`;
  const named = fieldSteps(path ?? '').filter(step => step !== ANY_STEP);
  return named.length < 2 || named.every(step => WRAPPERS.includes(step))
    ? 'It covers the whole object, or a whole section of it'
    : undefined;
}
