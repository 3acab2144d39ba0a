import { type Difference, isPeoplesTool } from 'backstage-plugin-drift-common';

/** Helm is a pipeline's tool too, and a client may give no name; neither is surely a machine. */
export const mayBePerson = (manager = '') =>
  isPeoplesTool(manager) || manager === 'helm' || manager === 'unknown';

/** Whether a person made the change, given who has just removed it. */
export function isHotfix(
  { cause, manager }: Difference,
  removedBy?: string,
): boolean {
  // `kubectl apply` is a pipeline's tool too, unless something else deploys.
  const isAppliedByHand =
    cause === 'unknown' && mayBePerson(manager) && !mayBePerson(removedBy);
  return cause === 'live-edit' || isAppliedByHand;
}
