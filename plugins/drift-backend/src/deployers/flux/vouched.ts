import {
  type Manifest,
  getList,
  getString,
  readFluxInventory,
} from 'backstage-plugin-drift-engine';
import { namespaceOf } from '../../model/scopes/coverage';

/**
 * The namespaces that a Kustomization or HelmRelease confirms. A team may write one in its own
 * namespace and aim it at any other, so there only what Flux has applied counts.
 */
export function namespacesVouchedBy(object: Manifest): string[] {
  const own = object.metadata.namespace ?? '';
  const destination = getString(object, 'spec', 'targetNamespace') || own;
  const released = getList(object, 'status', 'history')
    .filter(release => getString(release, 'status') === 'deployed')
    .flatMap(release => getString(release, 'namespace') ?? []);
  return [
    ...(own === destination || own === 'flux-system' ? [destination] : []),
    ...(readFluxInventory(object) ?? []).map(
      resource => namespaceOf(resource) ?? '',
    ),
    ...released,
  ];
}
