import type { Finding } from '../model/finding';
import type { ResourceRef } from '../model/manifest';
import { isAtOrBelow, matchesWildcard } from '../model/wildcard';
import type { ComparisonSettings, ObjectSelector } from './settings';

function selects(selector: ObjectSelector, resource: ResourceRef): boolean {
  const { kind = '*', namespace = '*', name = '*' } = selector;
  return (
    // kubectl takes a kind in any case.
    matchesWildcard(kind.toLowerCase(), resource.kind.toLowerCase()) &&
    matchesWildcard(namespace, resource.namespace ?? '') &&
    matchesWildcard(name, resource.name)
  );
}

/** The reason of the first ignore rule that covers the finding. */
export function reasonToIgnore(
  finding: Finding,
  { ignore = [] }: ComparisonSettings,
): string | undefined {
  return ignore.find(
    rule =>
      selects(rule, finding.resource) &&
      (!rule.path || isAtOrBelow(rule.path, finding.field)) &&
      (!rule.manager ||
        (finding.manager !== undefined &&
          matchesWildcard(rule.manager, finding.manager))),
  )?.reason;
}

export function maskedPaths(
  resource: ResourceRef,
  { mask = [] }: ComparisonSettings,
): string[] {
  return mask.filter(rule => selects(rule, resource)).map(rule => rule.path);
}
