import {
  type Manifest,
  get,
  getList,
  getString,
  readFluxInventory,
} from 'backstage-plugin-drift-engine';
import { namespaceOf } from '../../model/scopes/coverage';

const FLUX_NAMESPACE = 'flux-system';

/**
 * The namespaces that a Kustomization or HelmRelease confirms. A team may write one in its own
 * namespace and aim it at any other, so there only what Flux has applied counts.
 */
export function namespacesVouchedBy(object: Manifest): string[] {
  const own = object.metadata.namespace ?? '';
  // A team could name any cluster's address, and keep the status that another has given.
  if (get(object, 'spec', 'kubeConfig') && own !== FLUX_NAMESPACE) return [];
  const destination = getString(object, 'spec', 'targetNamespace') || own;
  const released = getList(object, 'status', 'history')
    .filter(release => getString(release, 'status') === 'deployed')
    .flatMap(release => getString(release, 'namespace') ?? []);
  return [
    ...(own === destination || own === FLUX_NAMESPACE ? [destination] : []),
    ...(readFluxInventory(object) ?? []).map(
      resource => namespaceOf(resource) ?? '',
    ),
    ...released,
  ];
}

/** A team may write a source with any address in its own namespace, so there it counts once Flux has fetched it. */
export function vouchesForItsHost(source: Manifest): boolean {
  return (
    source.metadata.namespace === FLUX_NAMESPACE ||
    getList(source, 'status', 'conditions').some(
      condition =>
        get(condition, 'type') === 'Ready' &&
        get(condition, 'status') === 'True' &&
        get(condition, 'observedGeneration') ===
          get(source.metadata, 'generation'),
    )
  );
}

/** The namespaces that it deploys to, as far as they are known without a render. */
export function destinationsOf(object: Manifest): string[] {
  const target = getString(object, 'spec', 'targetNamespace');
  if (target) return [target];
  if (object.kind === 'HelmRelease') return [object.metadata.namespace ?? ''];
  const inventory = readFluxInventory(object) ?? [];
  return [...new Set(inventory.flatMap(({ namespace }) => namespace || []))];
}
