import type { FieldPath } from 'backstage-plugin-drift-common';
import type {
  DeploymentAddress,
  HeldPart,
  HoldScope,
} from 'backstage-plugin-drift-node';
import { ignoreSnippet, pauseSnippet, selectorOf } from '../../util/snippets';

const WIDER_THAN_ASKED =
  "Flux names list items by index: add the item's, or the whole list is ignored.";

export const fitsPointer = ({ path }: HeldPart) =>
  path.length > 0 && path.every(step => typeof step !== 'object');

export const ignoreRuleFor = ({ resource, path }: HeldPart) => ({
  paths: [toPointer(path)],
  target: selectorOf(resource),
});

export function fluxSnippet(
  address: DeploymentAddress,
  scope: HoldScope,
): string | undefined {
  if (!scope.parts) return pauseSnippet(address, { suspend: true });
  // No rule covers a whole missing or extra object.
  const fields = scope.parts.filter(({ path }) => path.length);
  if (!fields.length) return undefined;
  const ignore = fields.map(ignoreRuleFor);
  return ignoreSnippet(
    address,
    address.kind === 'HelmRelease'
      ? { driftDetection: { ignore } }
      : { ignore },
    fields.every(fitsPointer) ? undefined : WIDER_THAN_ASKED,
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
