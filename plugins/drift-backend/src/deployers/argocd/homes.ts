import {
  type Application,
  type ApplicationQuery,
  type Json,
  APPLICATION_TYPE,
  ArgoApi,
  ClusterError,
  getString,
} from 'backstage-plugin-drift-engine';
import type { ClusterReader } from 'backstage-plugin-drift-node';
import type { ArgoSettings } from './settings';

/** Where Applications are read: a cluster, or an Argo CD instance's API. */
export interface Home {
  name: string;
  api?: ArgoApi;
  /** May hold more than the query asks for. */
  list(query: ApplicationQuery): Promise<Json[]>;
  /** The portal's cluster that holds the Application, if that can be told. */
  clusterOf(app: Application): Promise<string | undefined>;
}

/** `named` is a cluster to ask even if searches leave it out, so that its error tells why. */
export function createHomes(
  settings: ArgoSettings,
): (reader: ClusterReader, named?: string) => Home[] {
  const apis = settings.instances.map(instance => new ArgoApi(instance));

  return (reader, named) => {
    const names = new Set(reader.clusterNames);
    if (named && !apis.length) names.add(named);
    const inClusters = (settings.clusters ?? [...names]).map(
      (cluster): Home => ({
        name: cluster,
        clusterOf: async () => cluster,
        async list({ name, namespace }) {
          const namespaces = namespace
            ? [namespace]
            : (settings.namespaces ?? [undefined]);
          const lists = await Promise.all(
            namespaces.map(one =>
              reader.listObjects({
                ...APPLICATION_TYPE,
                cluster,
                namespace: one,
                namePrefix: name,
              }),
            ),
          );
          return lists.flatMap(objects => objects ?? []);
        },
      }),
    );
    if (!apis.length) return inClusters;

    const clusterOf = async ({
      metadata: { name, namespace, uid },
    }: Application) => {
      for (const home of uid ? inClusters : []) {
        const apps = await home.list({ name, namespace }).catch(error => {
          // An admin who gives us the API may well withhold Applications.
          if (error instanceof ClusterError) return [];
          throw error;
        });
        if (apps.some(app => getString(app, 'metadata', 'uid') === uid))
          return home.name;
      }
      return undefined;
    };
    return apis.map(api => ({
      name: api.name,
      api,
      clusterOf,
      list: query => api.listApplications(query),
    }));
  };
}
