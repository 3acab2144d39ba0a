import type { Difference, HandOverRule } from 'backstage-plugin-drift-common';
import { matchesWildcard } from 'backstage-plugin-drift-engine';
import { namespaceOf } from '../targets/coverage';

// A field name, or a bracket with a list index, an item's keys or a quoted name.
const STEP = /(?:^|\.)[A-Za-z_][\w-]*|\[(?:"(?:[^"\\]|\\.)*"|[^\]"])+\]/gy;
const ANY = '[*]';
/** What holds little else than the whole of a workload. */
const WRAPPERS = ['spec', 'template', 'jobTemplate'];

/** `a.b` and `a["b"]` give the same steps. */
function stepsOf(path: string): string[] {
  return (path.match(STEP) ?? []).map(step =>
    step.replace(/^\.|^\["([A-Za-z_][\w-]*)"\]$/, '$1'),
  );
}

export function isPathPattern(path: string): boolean {
  const steps = path.match(STEP) ?? [];
  return (
    steps.join('') === path &&
    steps.every(step => step === ANY || !step.includes('*'))
  );
}

/** Whether a finding is the named controller's write at the rule's path. */
export function handsOver(
  rule: HandOverRule,
  { target, manager, resource, field }: Difference & { target: string },
): boolean {
  const steps = stepsOf(field);
  return (
    target === rule.target &&
    manager === rule.manager &&
    steps.length > 0 &&
    resource.kind === rule.kind &&
    (namespaceOf(resource) ?? rule.namespace) === rule.namespace &&
    matchesWildcard(rule.name ?? '*', resource.name) &&
    stepsOf(rule.path ?? '').every(
      (step, index) =>
        index < steps.length && (step === ANY || step === steps[index]),
    )
  );
}

/** Set if the rule needs an admin. */
export function whyBroad({ kind, name, path }: HandOverRule) {
  if (!name || name.includes('*'))
    return `It covers any number of objects of the kind ${kind}`;
  const named = stepsOf(path ?? '').filter(step => step !== ANY);
  return named.length < 2 || named.every(step => WRAPPERS.includes(step))
    ? 'It covers the whole object, or a whole section of it'
    : undefined;
}
