import type { Deployer } from 'backstage-plugin-drift-common/model';
import { isHoldRule } from '../compare/holds';
import { SourceError } from '../model/errors';
import type { FieldPath } from '../model/fieldPath';
import { formatResource, refOf } from '../model/manifest';
import type { DeclaredObject, DeployerRule } from '../sources/desiredState';
import { type Controller, findOptOut } from './objectMarks';
import { compileSelector } from './selectors';
import type { IgnoreRuleSpec } from './specs';

const BROAD_POINTERS = [
  '',
  '/spec',
  '/spec/template',
  '/spec/template/spec',
  '/data',
];

/** Attaches Flux's ignore rules and per-object opt-outs to the objects, and lists them for review. */
export function applyIgnoreRules(
  declared: DeclaredObject[],
  specs: IgnoreRuleSpec[],
  controller: Controller,
  namespace: string,
): { objects: DeclaredObject[]; ignoreRules: Deployer['ignoreRules'] } {
  const own = specs.filter(({ paths }) => !isHoldRule(paths));
  const rules = own.map(spec => {
    const description = describe(spec);
    const paths = spec.paths.map(parsePointer);
    return {
      description,
      broad: spec.paths.some(pointer => BROAD_POINTERS.includes(pointer)),
      covers: compileSelector(spec.target ?? {}, namespace),
      rule: { reason: `Flux ignores ${description}`, select: () => paths },
    };
  });
  const ignoreRules = rules.map(({ description, broad }) => ({
    description,
    broad,
  }));

  const objects = declared.map(object => {
    const { manifest } = object;
    const ignore: DeployerRule[] = rules
      .filter(({ covers }) => covers(manifest))
      .map(({ rule }) => rule);
    const optOut = findOptOut(manifest, controller);
    if (!optOut) return { ...object, ignore };
    ignoreRules.push({
      description: `all of ${formatResource(refOf(manifest))}, by ${optOut.mark}`,
      broad: true,
    });
    const reason = `Flux leaves it alone: ${optOut.mark}`;
    return optOut.applies
      ? { ...object, ignore: [...ignore, { reason, select: () => [[]] }] }
      : { ...object, excluded: reason };
  });
  return { objects, ignoreRules };
}

function describe({ paths, target = {} }: IgnoreRuleSpec): string {
  const fields = paths.map(pointer => pointer || 'everything').join(', ');
  const conditions = Object.entries(target).map(
    ([key, value]) => `${key} ${value}`,
  );
  return `${fields} in ${conditions.length ? `objects with ${conditions.join(', ')}` : 'every object'}`;
}

function parsePointer(pointer: string): FieldPath {
  const [beforeSlash, ...steps] = pointer.split('/');
  if (beforeSlash)
    throw new SourceError(
      `An ignore rule's path is no JSON Pointer: ${pointer}`,
    );
  return steps.map(step => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}
