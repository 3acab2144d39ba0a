import type { LoggerService } from '@backstage/backend-plugin-api';
import type { Config } from '@backstage/config';
import {
  ANNOTATION_KUBERNETES_AUTH_PROVIDER,
  ANNOTATION_KUBERNETES_AWS_ASSUME_ROLE,
  ANNOTATION_KUBERNETES_AWS_EXTERNAL_ID,
} from '@backstage/plugin-kubernetes-common';
import { cloudTokens } from './cloudTokens';
import {
  type Endpoint,
  type KubeConfigSource,
  fromFile,
  fromOwnPod,
  withToken,
} from './kubeConfigs';

export interface ClusterConfig {
  clusters: Map<string, KubeConfigSource>;
  /** Locator types whose clusters Drift cannot list. */
  unreadLocators: string[];
}

export function readClusters(
  config: Config,
  logger: LoggerService,
): ClusterConfig {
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
          readPortalCluster(cluster, { config, logger }),
        );
      }
    } else if (type === 'localKubectlProxy') {
      clusters.set(
        'local',
        withToken({ server: 'http://127.0.0.1:8001' }, async () => undefined),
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
  services: { config: Config; logger: LoggerService },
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
  const {
    [ANNOTATION_KUBERNETES_AUTH_PROVIDER]: provider,
    serviceAccountToken,
  } = authMetadata;
  const endpoint = readEndpoint(cluster);

  if (provider === 'serviceAccount') {
    return serviceAccountToken
      ? withToken(endpoint, async () => serviceAccountToken.trim())
      : fromOwnPod();
  }
  if (provider === 'localKubectlProxy')
    return withToken(endpoint, async () => undefined);
  const tokens = cloudTokens(
    provider,
    { name: cluster.getString('name'), url: endpoint.server, authMetadata },
    services,
  );
  if (tokens) return withToken(endpoint, tokens);
  return () => {
    throw new Error(
      `its authProvider "${provider}" needs a signed-in user or a custom strategy. ` +
        'Use serviceAccount, aws, azure or googleServiceAccount, or give Drift its own credentials in drift.clusters.',
    );
  };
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
  return withToken(readEndpoint(cluster), async () => token);
}
