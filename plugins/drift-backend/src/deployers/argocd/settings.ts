import { type Config, readDurationFromConfig } from '@backstage/config';
import { durationToMilliseconds } from '@backstage/types';
import { type ArgoInstance } from 'backstage-plugin-drift-engine';

export interface ArgoSettings {
  instances: ArgoInstance[];
  /** Where to look for Applications. Default: everywhere. */
  clusters?: string[];
  namespaces?: string[];
  /** The first that fits is used. */
  destinations: Array<{
    server?: string;
    name?: string;
    from?: string;
    cluster: string;
  }>;
  url?: string;
  scanIntervalMs: number;
}

const list = (config: Config, key: string) =>
  config.getOptionalConfigArray(key) ?? [];

const ofTypeConfig = (config: Config, key: string) =>
  list(config, key).filter(
    method => method.getOptionalString('type') === 'config',
  );

export function readArgoSettings(config: Config): ArgoSettings {
  const mapped = list(config, 'drift.argocd.destinations').map(entry => {
    const server = entry.getOptionalString('server');
    const name = entry.getOptionalString('name');
    if (!server && !name)
      throw new Error(
        'Each of drift.argocd.destinations needs a server or a name',
      );
    return {
      server,
      name,
      from: entry.getOptionalString('from'),
      cluster: entry.getString('cluster'),
    };
  });
  const byAddress = [
    ...list(config, 'drift.clusters'),
    ...ofTypeConfig(config, 'kubernetes.clusterLocatorMethods').flatMap(
      method => list(method, 'clusters'),
    ),
  ].map(cluster => ({
    server: cluster.getOptionalString('url'),
    cluster: cluster.getString('name'),
  }));
  return {
    instances: ofTypeConfig(config, 'argocd.appLocatorMethods')
      .flatMap(method => list(method, 'instances'))
      .map(instance => ({
        name: instance.getString('name'),
        url: instance.getString('url').replace(/\/+$/, ''),
        token: instance.getOptionalString('token'),
        username:
          instance.getOptionalString('username') ??
          config.getOptionalString('argocd.username'),
        password:
          instance.getOptionalString('password') ??
          config.getOptionalString('argocd.password'),
      })),
    clusters: config.getOptionalStringArray('drift.argocd.clusters'),
    namespaces: config.getOptionalStringArray('drift.argocd.namespaces'),
    destinations: [...mapped, ...byAddress],
    url: config.getOptionalString('drift.argocd.url'),
    scanIntervalMs: config.has('drift.scanInterval')
      ? durationToMilliseconds(
          readDurationFromConfig(config, { key: 'drift.scanInterval' }),
        )
      : 60_000,
  };
}
