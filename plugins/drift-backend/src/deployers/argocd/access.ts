import type { ScmIntegrationRegistry } from '@backstage/integration';
import {
  type Application,
  type Manifest,
  refOf,
  resourceKey,
  summarizeApplication,
} from 'backstage-plugin-drift-engine';
import { coversResource, scopesCovering } from '../../model/scopes/coverage';
import { inScopeForm } from '../../model/scopes/location';
import type { Scope } from '../../model/scopes/scopes';

export type MayRead = (object: Manifest) => boolean;

/**
 * Which of an Application's objects the scopes let an entity read; undefined if they refuse it the source.
 * Objects are checked against the scopes only after a load, which is too late for giving out shares.
 */
export function accessTo(
  app: Application,
  scopes: Scope[],
  integrations: ScmIntegrationRegistry,
  target: { location: string; cluster: string },
): MayRead | undefined {
  const summary = summarizeApplication(app);
  const covering = scopesCovering(scopes, {
    ...target,
    repositories: summary.repositories.map(url =>
      inScopeForm(url, integrations),
    ),
    refs: summary.gitRefs,
  });
  if (!covering.length) return undefined;
  const clusterScoped = new Set(
    summary.inventory
      ?.filter(ref => !ref.namespace)
      .map(ref => resourceKey(ref)),
  );
  return object => {
    const ref = { ...refOf(object), namespace: undefined };
    const namespace = object.metadata.namespace || summary.namespace;
    return coversResource(
      covering,
      clusterScoped.has(resourceKey(ref)) ? ref : { ...ref, namespace },
    );
  };
}
