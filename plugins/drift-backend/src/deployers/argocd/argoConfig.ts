import {
  type DeclaredObject,
  type Json,
  ClusterError,
  get,
  getString,
} from 'backstage-plugin-drift-engine';
import type { ClusterReader } from 'backstage-plugin-drift-node';
import type { Application } from './application';
import type { Home } from './homes';

/** The data of `argocd-cm`, if we may read it. */
export async function readArgoConfig(
  app: Application,
  home: Home,
  reader: ClusterReader,
): Promise<Json | undefined> {
  const cluster = await home.clusterOf(app);
  if (!cluster) return undefined;
  const maps = await reader
    .listObjects({
      cluster,
      apiVersion: 'v1',
      kind: 'ConfigMap',
      namespace: app.status.controllerNamespace ?? app.metadata.namespace,
      namePrefix: 'argocd-cm',
    })
    .catch(error => {
      if (error instanceof ClusterError && error.status === 403) return [];
      throw error;
    });
  return get(
    maps?.find(({ metadata }) => metadata.name === 'argocd-cm'),
    'data',
  );
}

/** Argo CD puts its tracking label on each object that it deploys. */
export function withTrackingLabel(
  objects: DeclaredObject[],
  argoConfig: Json | undefined,
): DeclaredObject[] {
  const key = getString(argoConfig, 'application.instanceLabelKey')?.trim();
  const method = getString(argoConfig, 'application.resourceTrackingMethod');
  if (!key || method === 'annotation') return objects;
  const rule = {
    reason: `Argo CD tracks objects by the label ${key} (application.instanceLabelKey in argocd-cm)`,
    select: () => [['metadata', 'labels', key]],
  };
  return objects.map(object => ({
    ...object,
    ignore: [...(object.ignore ?? []), rule],
  }));
}
