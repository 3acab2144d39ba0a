import {
  type Manifest,
  refOf,
  resourceKey,
} from 'backstage-plugin-drift-engine';
import { Grant } from '../../targets/Grant';
import { normalizeSourceUrl } from '../../targets/location';
import { TargetError } from '../../targets/problems';
import type { Scope } from '../../targets/scopes';
import {
  type Application,
  inventoryOf,
  isGit,
  namespaceOf,
  repositoryOf,
  sourcesOf,
} from './application';

export type MayRead = (object: Manifest) => boolean;

function inScopeForm(url: string): string {
  if (/^(file:\/\/|\/)/.test(url)) return url.replace('file://', '');
  return normalizeSourceUrl(url);
}

/**
 * Which of an Application's objects the scopes let an entity read; undefined if they refuse it the source.
 * Objects are checked against the scopes only after a load, which is too late for giving out shares.
 */
export function accessTo(
  app: Application,
  scopes: Scope[],
  target: { location: string; cluster: string },
): MayRead | undefined {
  const namespace = namespaceOf(app);
  const clusterScoped = new Set(
    inventoryOf(app)
      ?.filter(ref => !ref.namespace)
      .map(ref => resourceKey(ref)),
  );
  try {
    const grant = new Grant(scopes, { ...target, namespace });
    for (const { source } of sourcesOf(app))
      grant.requireRepository(
        inScopeForm(repositoryOf(source)),
        isGit(source) ? source.targetRevision || 'HEAD' : undefined,
      );
    return object => {
      const ref = { ...refOf(object), namespace: undefined };
      return grant.covers(
        clusterScoped.has(resourceKey(ref))
          ? ref
          : { ...ref, namespace: object.metadata.namespace || namespace },
      );
    };
  } catch (error) {
    if (error instanceof TargetError) return undefined;
    throw error;
  }
}
