import type { Entity } from '@backstage/catalog-model';
import type { ScmIntegrationRegistry } from '@backstage/integration';
import {
  DRIFT_PATH_ANNOTATION,
  DRIFT_TARGETS_ANNOTATION,
} from 'backstage-plugin-drift-common';
import type { RemoteChart } from 'backstage-plugin-drift-engine';
import {
  type FoundTargets,
  type SourceTarget,
  TargetError,
} from 'backstage-plugin-drift-node';
import {
  locationOf,
  normalizeSourceUrl,
  resolvePath,
} from '../../model/scopes/location';
import { findHome } from '../../services/git/findHome';
import {
  type DeclaredTarget,
  CLUSTER_ANNOTATION,
  readDeclaredTargets,
} from './annotations';

export interface PathSpec {
  repository: string;
  ref?: string;
  path: string;
  /** A chart from a chart repository; the Git repository then holds only its values. */
  chart?: RemoteChart;
  values: string[];
  release?: string;
  defaultRelease: string;
}

interface Context {
  integrations: ScmIntegrationRegistry;
  clusterNames: string[];
}

/** Throws a TargetError if not even the targets' names can be read. */
export function resolveTargets(
  entity: Entity,
  context: Context,
): FoundTargets<PathSpec>['targets'] {
  return readDeclaredTargets(entity).map(declared => {
    try {
      return resolveTarget(declared, entity, context);
    } catch (error) {
      if (!(error instanceof TargetError)) throw error;
      return { name: declared.name, fault: error.message };
    }
  });
}

function resolveTarget(
  declared: DeclaredTarget,
  entity: Entity,
  context: Context,
): SourceTarget<PathSpec> {
  const { name, release, namespace = 'default' } = declared;
  if (!declared.path && !declared.chart) {
    throw new TargetError(
      `The target has no path. Set ${DRIFT_PATH_ANNOTATION} to the folder with its manifests.`,
    );
  }
  if (declared.version && !declared.chart)
    throw new TargetError('A version needs a chart; a Git revision is a ref');
  const cluster = declared.cluster ?? onlyCluster(context.clusterNames);
  const { repository, ref, file } = findRepository(
    declared,
    locationOf(entity),
    context,
  );
  const path = resolvePath(declared.path ?? '.', file);
  const values = [declared.values ?? []]
    .flat()
    .map(valuesFile => resolvePath(valuesFile, file));
  const [, chartRepository, chartName] =
    /^(\w+:\/\/.+)\/([^/]+)$/.exec(declared.chart ?? '') ?? [];
  if (declared.chart && !chartName)
    throw new TargetError(
      "A chart is written as its repository's URL, a slash and its name",
    );
  const chart = chartName
    ? {
        repository: chartRepository,
        name: chartName,
        version: declared.version,
      }
    : undefined;
  return {
    name,
    cluster,
    namespace,
    source: { repository, ref, path: declared.chart ?? path },
    spec: {
      repository,
      ref,
      path,
      chart,
      values,
      release,
      defaultRelease: entity.metadata.name.toLowerCase(),
    },
  };
}

function findRepository(
  { repository, ref }: DeclaredTarget,
  location: string,
  { integrations }: Context,
) {
  if (repository)
    return {
      repository: normalizeSourceUrl(repository, integrations),
      ref,
      file: undefined,
    };
  const home = findHome(location, integrations);
  if (!home) {
    throw new TargetError(
      `The entity's location (${location}) is not a file in a Git repository. Name a repository in ${DRIFT_TARGETS_ANNOTATION}.`,
    );
  }
  return { ...home, ref: ref ?? home.ref };
}

function onlyCluster(names: string[]): string {
  if (names.length === 1) return names[0];
  throw new TargetError(
    names.length
      ? `The portal has several clusters. Set ${CLUSTER_ANNOTATION} to one of: ${names.join(', ')}.`
      : 'The portal has no cluster that Drift can use. Add one to kubernetes.clusterLocatorMethods or drift.clusters.',
  );
}
