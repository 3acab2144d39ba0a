import {
  type Application,
  type Json,
  getList,
  getString,
  summarizeApplication,
} from 'backstage-plugin-drift-engine';

/**
 * What an Application confirms. Its Git may declare objects anywhere, and a team may write an
 * Application outside Argo CD's namespace, so those count only where Argo CD has deployed.
 */
export function vouchedBy(app: Application, object: Json) {
  const { controllerNamespace = 'argocd', conditions = [] } = app.status;
  if (conditions.some(({ type }) => type === 'InvalidSpecError'))
    return { repositories: [], namespaces: [] };
  const deployed = getList(object, 'status', 'resources')
    .filter(resource => getString(resource, 'status') === 'Synced')
    .map(resource =>
      getString(resource, 'kind') === 'Namespace'
        ? getString(resource, 'name')!
        : (getString(resource, 'namespace') ?? ''),
    );
  const { repositories, namespace } = summarizeApplication(app);
  const isArgoCdsOwn = app.metadata.namespace === controllerNamespace;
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
