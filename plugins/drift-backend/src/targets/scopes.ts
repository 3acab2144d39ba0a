import type { Config } from '@backstage/config';

export interface Scope {
  locations: string[];
  repositories: string[];
  refs: string[];
  clusters: string[];
  namespaces: string[];
  clusterScoped: boolean;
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
