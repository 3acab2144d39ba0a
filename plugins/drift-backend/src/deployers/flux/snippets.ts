import type { FieldPath } from 'backstage-plugin-drift-common';
import type { DeploymentAddress, HoldScope } from 'backstage-plugin-drift-node';
import {
  ignoreSnippet,
  pauseSnippet,
  selectorOf,
} from '../../model/exceptions/snippets';

const WIDER_THAN_ASKED =
  "Flux names list items by index: add the item's, or the whole list is ignored.";

export function fluxSnippet(
  address: DeploymentAddress,
  scope: HoldScope,
): string | undefined {
  if (scope.type === 'deployment')
    return pauseSnippet(address, { suspend: true });
  // No rule covers a whole missing or extra object.
  const fields = scope.parts.filter(({ path }) => path.length);
  if (!fields.length) return undefined;
  const ignore = fields.map(({ resource, path }) => ({
    paths: [toPointer(path)],
    target: selectorOf(resource),
  }));
  const isWider = fields.some(({ path }) =>
    path.some(step => typeof step === 'object'),
  );
  return ignoreSnippet(
    address,
    address.kind === 'HelmRelease'
      ? { driftDetection: { ignore } }
      : { ignore },
    isWider ? WIDER_THAN_ASKED : undefined,
  );
}

/** A JSON pointer cannot name an item by its key, so it ends at the list. */
function toPointer(path: FieldPath): string {
  const keyed = path.findIndex(step => typeof step === 'object');
  return path
    .slice(0, keyed < 0 ? undefined : keyed)
    .map(step => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`)
    .join('');
}
