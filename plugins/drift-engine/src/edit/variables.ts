import type { Plan } from '../check/plan';
import { valueAt } from '../model/fieldPath';
import type { Finding } from '../model/finding';
import { type Json, leavesOf } from '../model/json';
import { resourceKey } from '../model/manifest';

const namesIn = (value: unknown) =>
  leavesOf(value as Json).flatMap(
    text => text.match(/(?<=\$\{)[A-Za-z_]\w*/g) ?? [],
  );

/**
 * The `${VARIABLES}` in Git that adopting a finding would replace by a fixed value.
 *
 * @public
 */
export function variablesReplacedBy(finding: Finding, plan: Plan): string[] {
  const { resource, path, live } = finding;
  const object = plan.objects.find(
    one => resourceKey(one.resource) === resourceKey(resource),
  );
  if (!object || !path.length) return [];
  const written = valueAt(object.unexpanded ?? object.manifest, path);
  const kept = namesIn(live);
  return [...new Set(namesIn(written))].filter(name => !kept.includes(name));
}
