import {
  type Application,
  type Json,
  getList,
  getString,
  summarizeApplication,
} from 'backstage-plugin-drift-engine';

const USUAL_NAMESPACES = ['argocd', 'argo-cd', 'openshift-gitops'];

/**
 * What an Application confirms. A team can write one in its own namespace, status included, so it
 * counts only in Argo CD's, or where it `isServed`: Argo CD's API or the admin says that Argo CD runs it.
 */
export function vouchedBy(app: Application, object: Json, isServed: boolean) {
  const { controllerNamespace, conditions = [] } = app.status;
  const isArgoCdsOwn =
    USUAL_NAMESPACES.includes(app.metadata.namespace) ||
    (isServed && app.metadata.namespace === controllerNamespace);
  if (
    !(isArgoCdsOwn || isServed) ||
    conditions.some(({ type }) => type === 'InvalidSpecError')
  )
    return { repositories: [], namespaces: [] };
  // Its Git may declare objects anywhere, so only what was deployed counts.
  const deployed = getList(object, 'status', 'resources')
    .filter(resource => getString(resource, 'status') === 'Synced')
    .map(resource =>
      getString(resource, 'kind') === 'Namespace'
        ? getString(resource, 'name')!
        : (getString(resource, 'namespace') ?? ''),
    );
  const { repositories, namespace } = summarizeApplication(app);
  return {
    repositories,
    namespaces: [...deployed, ...(isArgoCdsOwn ? [namespace] : [])],
  };
}

/** Its own, or without one, the namespaces of its objects. */
export function destinationsOf({ spec, status }: Application): string[] {
  return spec.destination.namespace
    ? [spec.destination.namespace]
    : [
        ...new Set(
          status.resources?.flatMap(({ namespace }) => namespace ?? []),
        ),
      ];
}
