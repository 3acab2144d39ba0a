import type { Difference } from 'backstage-plugin-drift-common';
import { isPeoplesTool as isEditor } from 'backstage-plugin-drift-engine';

/** Helm is a pipeline's tool too, and a client may give no name; neither is surely a machine. */
export const isPeoplesTool = (manager = '') =>
  isEditor(manager) || manager === 'helm' || manager === 'unknown';

/** Whether a person made the change, given who has just removed it. */
export function isHotfix(
  { cause, manager }: Difference,
  removedBy?: string,
): boolean {
  // `kubectl apply` is a pipeline's tool too, unless something else deploys.
  const isAppliedByHand =
    cause === 'unknown' && isPeoplesTool(manager) && !isPeoplesTool(removedBy);
  return cause === 'live-edit' || isAppliedByHand;
}
