import { isForbidden } from '../model/errors';
import { type Json, get, getString } from '../model/json';
import type { ObjectLister } from '../sources/deployment';
import type { DeclaredObject } from '../sources/desiredState';
import type { Application } from './application';

/**
 * The data of `argocd-cm` in the cluster that holds the Application, if we may read it.
 *
 * @public
 */
export async function readArgoConfig(
  app: Application,
  cluster: string,
  reader: ObjectLister,
): Promise<Json | undefined> {
  const maps = await reader
    .listObjects({
      cluster,
      apiVersion: 'v1',
      kind: 'ConfigMap',
      namespace: app.status.controllerNamespace ?? app.metadata.namespace,
      namePrefix: 'argocd-cm',
    })
    .catch(error => {
      if (isForbidden(error)) return [];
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
