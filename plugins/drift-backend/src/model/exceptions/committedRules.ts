import type { Target } from 'backstage-plugin-drift-common';
import { resourceKey } from 'backstage-plugin-drift-engine';
import type { StoredException } from './exception';
import { handsOver } from './handOver';

type Checked = Pick<Target, 'name' | 'ignored' | 'deployer'>;

/** The deployers' ignore rules that hide what an exception is about. They have no end, so the exception keeps its own. */
export function rulesHiding(
  { findings, handOver }: StoredException,
  targets: Checked[],
): string[] {
  return targets.flatMap(({ name, ignored, deployer }) => {
    const hidden = ignored.filter(item =>
      handOver
        ? handsOver(handOver, { ...item, target: name })
        : findings.some(
            ({ target, difference: { resource, field } }) =>
              target === name &&
              field === item.field &&
              resourceKey(resource) === resourceKey(item.resource),
          ),
    );
    return (deployer?.ignoreRules ?? [])
      .map(({ description }) => description)
      .filter(rule => hidden.some(({ reason }) => reason.endsWith(rule)));
  });
}

/** Those that were committed while it was open, and still stand. */
export function standingRules(
  { committedRules = [] }: StoredException,
  targets: Checked[],
): string[] {
  return committedRules.filter(rule =>
    targets.some(({ deployer }) =>
      deployer?.ignoreRules.some(({ description }) => description === rule),
    ),
  );
}

/** Set for an exception that has ended, unless another one needs its rules. */
export function leftoverRuleOf(
  exception: StoredException,
  {
    targets,
    exceptions,
  }: { targets: Checked[]; exceptions: StoredException[] },
): string | undefined {
  if (!exception.closedAt) return undefined;
  const needed = exceptions
    .filter(({ state }) => state === 'approved')
    .flatMap(({ committedRules = [] }) => committedRules);
  const left = standingRules(exception, targets).filter(
    rule => !needed.includes(rule),
  );
  return left.length
    ? `An exception has ended, but its ignore rule still hides changes. Remove it from Git: ${left.join('; ')}`
    : undefined;
}
