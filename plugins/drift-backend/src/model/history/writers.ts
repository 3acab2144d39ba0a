import type { Difference } from 'backstage-plugin-drift-common';

const PEOPLES_TOOL =
  /^(kubectl|oc$|helm$|k9s|mozilla|headlamp|lens|node-fetch|dashboard|kubenav|unknown$)/i;

/** Whether people edit with the program of this name. A script may use it too. */
export const isPeoplesTool = (manager = '') => PEOPLES_TOOL.test(manager);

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
