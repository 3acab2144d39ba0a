import {
  type HandOverChoice,
  type HandOverRule,
  ANY_STEP,
  fieldSteps,
  isPeoplesTool,
} from 'backstage-plugin-drift-common';
import { type Discovery, resourceKey } from 'backstage-plugin-drift-engine';
import { groupBy } from '../../util/lists';
import { withoutHash } from '../finding';
import type { StoredState } from '../status/entityState';
import { namesObject } from './handOver';

type Schema = Awaited<ReturnType<Discovery['traitsOf']>>['schema'];

// An autoscaler is listed as `Kind/name`, and holds are Drift's own.
const NO_MANAGER = /^[A-Z]\w+\/|^backstage-drift/;

/** Each object of an entity's cluster targets, with the writers and fields that its checks have seen. */
export function handOverChoices({
  targets,
  findings,
  recurrences,
}: StoredState): HandOverChoice[] {
  const seen = [...findings, ...recurrences.map(({ finding }) => finding)]
    .map(withoutHash)
    .filter(({ type }) => type !== 'unmanaged');
  return targets.flatMap(({ name: target, description, result }) => {
    if (!description.cluster) return [];
    const items = [
      ...(result?.inventory?.objects ?? []).map(resource => ({
        resource,
        field: '',
        manager: undefined,
      })),
      ...seen.filter(finding => finding.target === target),
      ...(result?.ignored ?? []),
      ...(result?.ownedByOthers ?? []),
    ];
    const byObject = groupBy(items, ({ resource }) => resourceKey(resource));
    return [...byObject.values()].map(own => ({
      target,
      resource: own[0].resource,
      fields: own
        .filter(({ field }) => field)
        .map(({ field: path, manager = '' }) => ({
          path,
          manager:
            (!isPeoplesTool(manager) && !NO_MANAGER.test(manager) && manager) ||
            undefined,
        })),
    }));
  });
}

const listOf = (words: string[]) => [...new Set(words)].sort().join(', ');

/** Why a rule could match nothing among the objects of its target. */
export function whyNoMatch(
  rule: HandOverRule,
  choices: HandOverChoice[],
): string | undefined {
  const { target, kind, namespace, name, manager } = rule;
  const objects = choices.filter(choice => choice.target === target);
  if (!objects.length)
    return 'Drift knows no object of this environment yet, so there is nothing to hand over';
  const resources = objects.map(({ resource }) => resource);
  const ofKind = resources.filter(resource => resource.kind === kind);
  if (!ofKind.length)
    return `The service has no object of the kind ${kind}. It has: ${listOf(resources.map(one => one.kind))}`;
  if (!ofKind.some(resource => namesObject(rule, resource))) {
    const names = ofKind.map(one =>
      one.namespace ? `${one.name} in ${one.namespace}` : one.name,
    );
    return `The service has no ${kind}${name ? ` named ${name}` : ''} in namespace ${namespace}. It has: ${listOf(names.slice(0, 10))}`;
  }
  const managers = objects.flatMap(({ fields }) => fields.map(f => f.manager));
  const alike = managers.find(
    known => known?.toLowerCase() === manager.toLowerCase(),
  );
  return alike && !managers.includes(manager)
    ? `The controller writes under the name ${alike}, and the case matters`
    : undefined;
}

/** Why no finding on a kind could lie at a path. */
export function whyNoSuchPath(
  { kind, path = '' }: HandOverRule,
  root: Schema,
): string | undefined {
  const steps = fieldSteps(path);
  if (steps[0] === 'status') return 'Drift never compares a status';
  if (kind === 'Secret' && steps[0] === 'stringData')
    return 'A Secret keeps its values under data';
  let schema = root;
  for (const [index, step] of steps.entries()) {
    const parent = steps[index - 1] ?? 'its top';
    const [key] = schema.listKeys ?? [];
    if (key && /^\[\d+\]$/.test(step))
      return `The items of ${parent} go by their ${key}: write [${key}=…] or ${ANY_STEP}`;
    const isItem = /^\[[^"]/.test(step) && !schema.isDictionary;
    const next = isItem
      ? schema.items
      : schema.field(step.replace(/^\["(.*)"\]$/, '$1'));
    if (!next) return `The kind ${kind} has no field ${step} under ${parent}`;
    schema = next;
  }
  return undefined;
}
