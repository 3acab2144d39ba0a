import type { Change, Refusal } from 'backstage-plugin-drift-common';
import { actionRefusal } from '../access/actions';
import type { CallerRules } from '../access/CallerRules';
import { isHotfix } from '../history/writers';
import { namespacesOf } from '../holds/wanted';
import { neverAdoptable } from '../offers';
import { type CurrentEntity, whyNotWritable } from '../status/currentEntity';

type Offers = Pick<
  Change,
  'restoreRefusal' | 'adoptRefusal' | 'dismissRefusal'
>;

const refuse = (message: string | undefined): Refusal | undefined =>
  message ? { message } : undefined;

function whyGone(
  { findingId, path, masked, valuesWithheld, endedBy }: Change,
  { findings }: CurrentEntity,
): string | undefined {
  if (!path.length)
    return 'Drift keeps the values of fields, not whole objects or their deletion';
  if (masked) return 'The value may be a secret, so Drift did not keep it';
  if (valuesWithheld) return 'The value is hidden from you';
  const standing = findings.find(({ id }) => id === findingId);
  return standing && isHotfix(standing.difference, endedBy?.manager)
    ? 'The field has been edited again since'
    : undefined;
}

/** What the caller may do about a lost hotfix. `halt` is set while all writing is stopped. */
export function lostOffers(
  change: Change,
  entity: CurrentEntity,
  { rules, halt }: { rules?: CallerRules; halt?: string },
): Offers {
  const target = entity.targets.find(
    ({ name, cluster }) => name === change.target && cluster === change.cluster,
  );
  const dismissRefusal = refuse(
    rules ? actionRefusal(rules, 'dismiss') : 'The entity has left the catalog',
  );
  if (!rules || !target) {
    const gone = refuse('Drift no longer watches this target');
    return { restoreRefusal: gone, adoptRefusal: gone, dismissRefusal };
  }
  const obstacle = whyNotWritable(target) ?? whyGone(change, entity);
  return {
    restoreRefusal:
      refuse(
        actionRefusal(rules, 'restore') ??
          rules.breakGlassRefusal() ??
          halt ??
          obstacle,
      ) ??
      target.grant.toObject(change.resource) ??
      (target.deployer && target.grant.toHold(namespacesOf(target))),
    adoptRefusal: refuse(
      actionRefusal(rules, 'adopt') ?? obstacle ?? neverAdoptable(change),
    ),
    dismissRefusal,
  };
}
