import type { Difference } from 'backstage-plugin-drift-common';
import { resourceKey } from 'backstage-plugin-drift-engine';
import type { TargetResult } from '../database/targets';

/** Whether a check could not look at a stored finding. It is then kept, with its exception, but not shown. */
export function isUnseen(
  { type, resource, path }: Difference,
  { unmanagedUnknown = false, notCompared = [] }: Partial<TargetResult> = {},
): boolean {
  if (type === 'unmanaged') return unmanagedUnknown;
  // A deployer reports this one, without Drift reading the object.
  if (type === 'changed' && !path.length) return false;
  return notCompared.some(
    item =>
      item.withheld && resourceKey(item.resource) === resourceKey(resource),
  );
}
