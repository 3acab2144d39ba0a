import type { ResourceRef } from 'backstage-plugin-drift-engine';
import { isListed } from './places';
import type { Scope } from './scopes';

/** All that one load of a target has drawn on. */
export interface GrantSubject {
  location: string;
  cluster: string;
  repositories: string[];
  refs: string[];
}

/** The scopes that each cover all of it. */
export function scopesCovering(
  scopes: Scope[],
  {
    location,
    cluster,
    repositories = [],
    refs = [],
  }: Partial<GrantSubject> & Pick<GrantSubject, 'location' | 'cluster'>,
): Scope[] {
  return scopes.filter(
    scope =>
      isListed(scope.locations, location) &&
      isListed(scope.clusters, cluster) &&
      repositories.every(url => isListed(scope.repositories, url)) &&
      refs.every(ref => isListed(scope.refs, ref)),
  );
}

// A team that may read a namespace may also read its Namespace object.
export const namespaceOf = ({
  apiVersion,
  kind,
  name,
  namespace,
}: ResourceRef) =>
  apiVersion === 'v1' && kind === 'Namespace' ? name : namespace;

export function coversResource(
  scopes: Scope[],
  resource: ResourceRef,
): boolean {
  const namespace = namespaceOf(resource);
  return scopes.some(scope =>
    namespace
      ? isListed(scope.namespaces, namespace)
      : (scope.clusterScoped ?? scope.namespaces.includes('*')),
  );
}
