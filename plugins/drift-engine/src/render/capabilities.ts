import type { ClusterClient } from '../cluster/client';
import { ClusterError } from '../model/errors';
import { get, getList, getString } from '../model/json';
import type { Capabilities } from './host';

const AGGREGATED =
  'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList';

/**
 * What a chart's `.Capabilities` would hold in this cluster.
 *
 * @public
 */
export async function readCapabilities(
  client: ClusterClient,
): Promise<Capabilities> {
  const [version, ...lists] = await Promise.all([
    client.get('/version'),
    ...['/api', '/apis'].map(path => client.get(path, { accept: AGGREGATED })),
  ]);
  const kubeVersion = getString(version, 'gitVersion');
  if (!kubeVersion)
    throw new ClusterError(
      `Cluster ${client.name} is not a Kubernetes API server`,
    );
  const apiVersions = lists
    .flatMap(list => getList(list, 'items'))
    .flatMap(group =>
      getList(group, 'versions').flatMap(served => {
        const apiVersion = [
          get(group, 'metadata', 'name'),
          get(served, 'version'),
        ]
          .filter(Boolean)
          .join('/');
        const kinds = getList(served, 'resources').flatMap(
          resource => getString(resource, 'responseKind', 'kind') ?? [],
        );
        return [apiVersion, ...kinds.map(kind => `${apiVersion}/${kind}`)];
      }),
    );
  return { kubeVersion, apiVersions: apiVersions.sort() };
}
