import type { Config } from '@backstage/config';
import {
  type ResourceRef,
  formatResource,
  matchesWildcard,
} from 'backstage-plugin-drift-engine';
import { dump } from 'js-yaml';
import { TargetError } from './problems';

export interface Scope {
  locations: string[];
  repositories: string[];
  refs: string[];
  clusters: string[];
  namespaces: string[];
  clusterScoped: boolean;
}

/** What one target reads. */
export interface Reach {
  location: string;
  repository: string;
  ref: string;
  cluster: string;
}

export function readScopes(config: Config): Scope[] {
  return (config.getOptionalConfigArray('drift.scopes') ?? []).map(scope => ({
    locations: scope.getStringArray('locations'),
    repositories: scope
      .getStringArray('repositories')
      .map(url => url.replace(/(\.git)?\/*$/, '')),
    refs: scope.getOptionalStringArray('refs') ?? ['*'],
    clusters: scope.getStringArray('clusters'),
    namespaces: scope.getStringArray('namespaces'),
    clusterScoped:
      scope.getOptionalBoolean('clusterScoped') ??
      scope.getStringArray('namespaces').includes('*'),
  }));
}

const allows = (patterns: string[], value: string) =>
  patterns.some(pattern => matchesWildcard(pattern, value));

function refuse(
  what: string,
  reach: Reach,
  needs: Pick<Scope, 'namespaces'> & Partial<Scope>,
): TargetError {
  const { location, repository, ref, cluster } = reach;
  const scope = {
    locations: [location],
    repositories: [repository],
    refs: [ref],
    clusters: [cluster],
    ...needs,
  };
  return new TargetError(
    `No scope lets this entity read ${what}. An admin can add one to drift.scopes.`,
    dump({ drift: { scopes: [scope] } }, { flowLevel: 4, lineWidth: -1 }),
  );
}

/** The scopes that cover a target's location, repository, ref and cluster together. */
export function scopesFor(
  scopes: Scope[],
  reach: Reach,
  namespace: string,
): Scope[] {
  const steps = [
    [
      'locations',
      reach.location,
      `anything, as it was registered from ${reach.location}`,
    ],
    ['repositories', reach.repository, `repository ${reach.repository}`],
    ['refs', reach.ref, `ref ${reach.ref}`],
    ['clusters', reach.cluster, `cluster ${reach.cluster}`],
  ] as const;
  return steps.reduce((candidates, [key, value, what]) => {
    const remaining = candidates.filter(scope => allows(scope[key], value));
    if (!remaining.length)
      throw refuse(what, reach, { namespaces: [namespace] });
    return remaining;
  }, scopes);
}

/** Refuses unless each object lies in one of the scopes that `scopesFor` gave. */
export function checkResources(
  scopes: Scope[],
  reach: Reach,
  resources: ResourceRef[],
): void {
  // A team that may read a namespace may also read its Namespace object.
  const namespaceOf = ({ apiVersion, kind, name, namespace }: ResourceRef) =>
    apiVersion === 'v1' && kind === 'Namespace' ? name : namespace;
  const outside = resources.find(resource => {
    const namespace = namespaceOf(resource);
    return !scopes.some(scope =>
      namespace ? allows(scope.namespaces, namespace) : scope.clusterScoped,
    );
  });
  if (!outside) return;
  const namespaces = resources.map(namespaceOf);
  const place = namespaceOf(outside)
    ? `namespace ${namespaceOf(outside)}`
    : 'cluster-scoped objects';
  throw refuse(`${place}, as ${formatResource(outside)} needs`, reach, {
    namespaces: [
      ...new Set(namespaces.filter(namespace => namespace !== undefined)),
    ],
    ...(namespaces.includes(undefined) && { clusterScoped: true }),
  });
}
