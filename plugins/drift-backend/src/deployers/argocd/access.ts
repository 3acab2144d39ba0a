import {
  type Manifest,
  refOf,
  resourceKey,
} from 'backstage-plugin-drift-engine';
import { coversResource, scopesCovering } from '../../model/scopes/coverage';
import { inScopeForm } from '../../model/scopes/location';
import type { Scope } from '../../model/scopes/scopes';
import {
  type Application,
  inventoryOf,
  isGit,
  namespaceOf,
  repositoryOf,
  sourcesOf,
} from './application';

export type MayRead = (object: Manifest) => boolean;

/**
 * Which of an Application's objects the scopes let an entity read; undefined if they refuse it the source.
 * Objects are checked against the scopes only after a load, which is too late for giving out shares.
 */
export function accessTo(
  app: Application,
  scopes: Scope[],
  target: { location: string; cluster: string },
): MayRead | undefined {
  const sources = sourcesOf(app).map(({ source }) => source);
  const covering = scopesCovering(scopes, {
    ...target,
    repositories: sources.map(source => inScopeForm(repositoryOf(source))),
    refs: sources.filter(isGit).map(source => source.targetRevision || 'HEAD'),
  });
  if (!covering.length) return undefined;
  const clusterScoped = new Set(
    inventoryOf(app)
      ?.filter(ref => !ref.namespace)
      .map(ref => resourceKey(ref)),
  );
  return object => {
    const ref = { ...refOf(object), namespace: undefined };
    const namespace = object.metadata.namespace || namespaceOf(app);
    return coversResource(
      covering,
      clusterScoped.has(resourceKey(ref)) ? ref : { ...ref, namespace },
    );
  };
}
