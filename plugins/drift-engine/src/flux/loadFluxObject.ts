import { getString } from '../model/json';
import { type Manifest, refOf } from '../model/manifest';
import type { LoadedDeployment, SourceAccess } from '../sources/deployment';
import { type FluxCluster, namespaceOf } from './FluxCluster';
import { readHealthCheckExprs } from './healthCheckExprs';
import { loadHelmRelease } from './loadHelmRelease';
import { loadKustomization } from './loadKustomization';
import { deployedWithoutSecrets } from './secretAddresses';

/**
 * Renders a Kustomization or HelmRelease as Flux would. `cluster` remembers the Secrets that it has
 * read, so it serves one call. `destination` is the cluster that it deploys to.
 *
 * @public
 */
export async function loadFluxObject(
  object: Manifest,
  cluster: FluxCluster,
  access: SourceAccess,
  destination = cluster,
): Promise<LoadedDeployment> {
  const load =
    object.kind === 'Kustomization' ? loadKustomization : loadHelmRelease;
  const loaded = await load(object, cluster, access, destination);
  const desired = {
    ...loaded.desired,
    // Used or not, since an earlier commit may have used them.
    sensitive: [
      ...(loaded.desired.sensitive ?? []),
      ...[...cluster.secretsRead.values()].flat(),
    ],
    readsSecrets: cluster.secretsRead.size > 0,
    isDeployedExact: true,
    healthScripts: readHealthCheckExprs(object),
  };
  const namespace =
    getString(object, 'spec', 'targetNamespace') || namespaceOf(object);
  return {
    ...loaded,
    deployer: {
      ...loaded.deployer,
      resource: { ...refOf(object), cluster: cluster.name },
    },
    desired: {
      ...desired,
      deployed: deployedWithoutSecrets(desired, namespace),
    },
  };
}
