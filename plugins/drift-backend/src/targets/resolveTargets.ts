import type { Entity } from '@backstage/catalog-model';
import type { ScmIntegrationRegistry } from '@backstage/integration';
import {
  DRIFT_PATH_ANNOTATION,
  DRIFT_TARGETS_ANNOTATION,
} from 'backstage-plugin-drift-common';
import {
  CLUSTER_ANNOTATION,
  type DeclaredTarget,
  readDeclaredTargets,
} from './annotations';
import {
  findHome,
  locationOf,
  normalizeRepositoryUrl,
  resolvePath,
} from './location';
import { TargetError } from './problems';

/** A target with every blank filled in. The scopes have not been asked yet. */
export interface TargetSpec {
  location: string;
  source: { repository: string; path: string; ref?: string };
  cluster: string;
  namespace: string;
}

/** A target, or what is wrong with its annotations. */
export type ResolvedTarget = { name: string } & (
  { spec: TargetSpec } | { fault: string }
);

interface Context {
  integrations: ScmIntegrationRegistry;
  clusterNames: string[];
}

/** Throws a TargetError if not even the targets' names can be read. */
export function resolveTargets(
  entity: Entity,
  context: Context,
): ResolvedTarget[] {
  return readDeclaredTargets(entity).map(declared => {
    try {
      return {
        name: declared.name,
        spec: resolveTarget(declared, locationOf(entity), context),
      };
    } catch (error) {
      if (!(error instanceof TargetError)) throw error;
      return { name: declared.name, fault: error.message };
    }
  });
}

function resolveTarget(
  declared: DeclaredTarget,
  location: string,
  context: Context,
): TargetSpec {
  const { path, ref, namespace = 'default' } = declared;
  if (!path)
    throw new TargetError(
      `The target has no path. Set ${DRIFT_PATH_ANNOTATION} to the folder with its manifests.`,
    );
  if (!/^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/.test(namespace)) {
    throw new TargetError(
      `${JSON.stringify(namespace)} is not a valid namespace name`,
    );
  }
  const target = {
    location,
    namespace,
    cluster: declared.cluster ?? onlyCluster(context.clusterNames),
  };
  if (declared.repository) {
    return {
      ...target,
      source: {
        repository: normalizeRepositoryUrl(declared.repository),
        path: resolvePath(path),
        ref,
      },
    };
  }
  const home = findHome(location, context.integrations);
  if (!home) {
    throw new TargetError(
      `The entity's location (${location}) is not a file in a Git repository. Name a repository in ${DRIFT_TARGETS_ANNOTATION}.`,
    );
  }
  const repository = location.startsWith('url:')
    ? normalizeRepositoryUrl(home.repository)
    : home.repository;
  return {
    ...target,
    source: {
      repository,
      path: resolvePath(path, home.file),
      ref: ref ?? home.ref,
    },
  };
}

function onlyCluster(names: string[]): string {
  if (names.length === 1) return names[0];
  throw new TargetError(
    names.length
      ? `The portal has several clusters. Set ${CLUSTER_ANNOTATION} to one of: ${names.join(', ')}.`
      : 'The portal has no cluster that Drift can use. Add one to kubernetes.clusterLocatorMethods or drift.clusters.',
  );
}
