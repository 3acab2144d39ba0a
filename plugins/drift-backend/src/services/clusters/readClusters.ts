import type { Config } from '@backstage/config';
import {
  ANNOTATION_KUBERNETES_AUTH_PROVIDER,
  ANNOTATION_KUBERNETES_AWS_ASSUME_ROLE,
  ANNOTATION_KUBERNETES_AWS_EXTERNAL_ID,
} from '@backstage/plugin-kubernetes-common';
import {
  type Endpoint,
  type KubeConfigSource,
  fromFile,
  fromOwnPod,
  withUser,
} from './kubeConfigs';
import { type CredentialServices, portalKubeConfig } from './portalCredentials';

export interface ClusterConfig {
  clusters: Map<string, KubeConfigSource>;
  /** Locator types whose clusters only the Kubernetes plugin can list. */
  unreadLocators: string[];
}

export function readClusters(services: CredentialServices): ClusterConfig {
  const { config } = services;
  const clusters = new Map<string, KubeConfigSource>();
  const unreadLocators: string[] = [];
  for (const locator of config.getOptionalConfigArray(
    'kubernetes.clusterLocatorMethods',
  ) ?? []) {
    const type = locator.getString('type');
    if (type === 'config') {
      for (const cluster of locator.getOptionalConfigArray('clusters') ?? []) {
        clusters.set(
          cluster.getString('name'),
          readPortalCluster(cluster, services),
        );
      }
    } else if (type === 'localKubectlProxy') {
      clusters.set(
        'local',
        withUser({ server: 'http://127.0.0.1:8001' }, async () => ({})),
      );
    } else {
      unreadLocators.push(type);
    }
  }
  for (const cluster of config.getOptionalConfigArray('drift.clusters') ?? []) {
    clusters.set(cluster.getString('name'), readOwnCluster(cluster));
  }
  return { clusters, unreadLocators };
}

function readEndpoint(cluster: Config): Endpoint {
  return {
    server: cluster.getString('url'),
    caData: cluster.getOptionalString('caData'),
    caFile: cluster.getOptionalString('caFile'),
    skipTLSVerify: cluster.getOptionalBoolean('skipTLSVerify'),
  };
}

function readPortalCluster(
  cluster: Config,
  services: CredentialServices,
): KubeConfigSource {
  const shorthands = {
    [ANNOTATION_KUBERNETES_AUTH_PROVIDER]:
      cluster.getOptionalString('authProvider'),
    [ANNOTATION_KUBERNETES_AWS_ASSUME_ROLE]:
      cluster.getOptionalString('assumeRole'),
    [ANNOTATION_KUBERNETES_AWS_EXTERNAL_ID]:
      cluster.getOptionalString('externalId'),
    serviceAccountToken: cluster.getOptionalString('serviceAccountToken'),
  };
  const authMetadata: Record<string, string> = {
    ...Object.fromEntries(
      Object.entries(shorthands).flatMap(([key, value]) =>
        value ? [[key, value]] : [],
      ),
    ),
    ...cluster.getOptional<Record<string, string>>('authMetadata'),
  };
  const { server: url, ...tls } = readEndpoint(cluster);
  return portalKubeConfig(
    { name: cluster.getString('name'), url, authMetadata, ...tls },
    services,
  );
}

function readOwnCluster(cluster: Config): KubeConfigSource {
  const kubeconfig = cluster.getOptionalString('kubeconfig');
  const inCluster = cluster.getOptionalBoolean('inCluster');
  if (
    [cluster.has('url'), kubeconfig, inCluster].filter(Boolean).length !== 1
  ) {
    throw new Error(
      `Cluster ${cluster.getString('name')} in drift.clusters needs exactly one of url, kubeconfig and inCluster`,
    );
  }
  if (kubeconfig)
    return fromFile(kubeconfig, cluster.getOptionalString('context'));
  if (inCluster) return fromOwnPod();
  const token = cluster.getString('serviceAccountToken').trim();
  return withUser(readEndpoint(cluster), async () => ({ token }));
}
