import { type Cluster, type User, KubeConfig } from '@kubernetes/client-node';
import { openKubeconfig } from 'backstage-plugin-drift-engine';
import { stat } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { cached } from '../../util/cached';

/** Asked at each request, so that credentials can rotate. An error that it throws is shown on the card. */
export interface KubeConfigSource {
  (): KubeConfig | Promise<KubeConfig>;
  /** It can only fail, as Drift works with no user signed in. */
  needsUser?: boolean;
}

export type Endpoint = Pick<Cluster, 'server' | 'caData' | 'caFile'> & {
  skipTLSVerify?: boolean;
};

export function withUser(
  endpoint: Endpoint,
  getUser: () => Promise<Omit<User, 'name'>>,
): KubeConfigSource {
  let current: { user: Omit<User, 'name'>; kubeConfig: KubeConfig } | undefined;
  return async () => {
    const user = await getUser();
    if (!current || !isDeepStrictEqual(current.user, user)) {
      current = { user, kubeConfig: new KubeConfig() };
      // The library allows plain HTTP, as `kubectl proxy` serves it, only with this flag.
      const skipTLSVerify =
        endpoint.skipTLSVerify || endpoint.server.startsWith('http:');
      current.kubeConfig.loadFromClusterAndUser(
        { ...endpoint, name: 'cluster', skipTLSVerify },
        { ...user, name: 'drift' },
      );
    }
    return current.kubeConfig;
  };
}

const PLUGIN_TIMEOUT_MS = 15_000;

/** A changed file is read at once, as the old token may already be void. */
export function fromFile(file: string, context?: string): KubeConfigSource {
  let current: { changedAt?: number; source: KubeConfigSource } | undefined;
  return async () => {
    const changedAt = (await stat(file).catch(() => undefined))?.ctimeMs;
    if (!current || current.changedAt !== changedAt) {
      const choice = {
        file,
        context,
        contextOption: '"context"',
        // As for a cluster with a `url`: the admin has chosen the address.
        trustsPlainHttp: true,
        timeoutMs: PLUGIN_TIMEOUT_MS,
      };
      current = { changedAt, source: openKubeconfig(choice).kubeConfig };
    }
    return current.source();
  };
}

const RELOAD_MS = 5 * 60_000;

export function fromOwnPod(): KubeConfigSource {
  return cached(RELOAD_MS, async () => {
    if (!process.env.KUBERNETES_SERVICE_HOST)
      throw new Error(
        'it has no serviceAccountToken, and the backend does not run in a cluster',
      );
    const kubeConfig = new KubeConfig();
    kubeConfig.loadFromCluster();
    return kubeConfig;
  });
}
