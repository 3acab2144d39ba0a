import type { Difference } from 'backstage-plugin-drift-common';
import { resourceKey } from 'backstage-plugin-drift-engine';
import type { TargetResult } from '../database/targets';

/** Whether a check could not look at a stored finding. It is then kept, with its exception, but not shown. */
export function isUnseen(
  { type, resource }: Difference,
  { unmanagedUnknown = false, notCompared = [] }: Partial<TargetResult> = {},
): boolean {
  if (type === 'unmanaged') return unmanagedUnknown;
  return notCompared.some(
    item =>
      item.withheld && resourceKey(item.resource) === resourceKey(resource),
  );
}
