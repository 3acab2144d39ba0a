import type { LoggerService } from '@backstage/backend-plugin-api';
import type { Config } from '@backstage/config';
import { ANNOTATION_KUBERNETES_AUTH_PROVIDER } from '@backstage/plugin-kubernetes-common';
import type {
  AuthenticationStrategy,
  ClusterDetails,
} from '@backstage/plugin-kubernetes-node';
import { cached } from '../../util/cached';
import { type KubeConfigSource, fromOwnPod, withUser } from './kubeConfigs';
import type { PortalClusters } from './kubernetesModule';

// Well below the shortest life of a token that the strategies hand out.
const CREDENTIAL_REUSE_MS = 60_000;
const NEEDS_USER = ['aks', 'google', 'oidc'];

export interface CredentialServices {
  config: Config;
  logger: LoggerService;
  portal: PortalClusters;
}

function cloudStrategy(
  provider: string,
  { config, logger }: CredentialServices,
): AuthenticationStrategy | undefined {
  // Loaded on first use: it brings three cloud SDKs with it.
  const library = (): typeof import('@backstage/plugin-kubernetes-backend') =>
    require('@backstage/plugin-kubernetes-backend');
  if (provider === 'aws') return new (library().AwsIamStrategy)({ config });
  if (provider === 'azure')
    return new (library().AzureIdentityStrategy)(logger);
  return provider === 'googleServiceAccount'
    ? new (library().GoogleServiceAccountStrategy)({ config })
    : undefined;
}

/** Connects to one of the portal's clusters as its `authProvider` says, through Backstage's own strategies. */
export function portalKubeConfig(
  cluster: ClusterDetails,
  services: CredentialServices,
): KubeConfigSource {
  const { url: server, caData, caFile, skipTLSVerify, authMetadata } = cluster;
  const endpoint = { server, caData, caFile, skipTLSVerify };
  const {
    [ANNOTATION_KUBERNETES_AUTH_PROVIDER]: provider,
    serviceAccountToken,
  } = authMetadata;
  if (provider === 'localKubectlProxy')
    return withUser(endpoint, async () => ({}));
  if (provider === 'serviceAccount') {
    return serviceAccountToken
      ? withUser(endpoint, async () => ({ token: serviceAccountToken.trim() }))
      : fromOwnPod();
  }

  let strategy: AuthenticationStrategy | undefined;
  const getUser = cached(CREDENTIAL_REUSE_MS, async () => {
    strategy ??=
      services.portal.strategies?.[provider] ??
      cloudStrategy(provider, services);
    if (!strategy || NEEDS_USER.includes(provider)) {
      const need = NEEDS_USER.includes(provider)
        ? 'a signed-in user'
        : 'kubernetesModuleDriftClusters in the backend';
      throw new Error(
        `its authProvider "${provider}" needs ${need}. ` +
          'Use serviceAccount, aws, azure or googleServiceAccount, or give Drift its own credentials in drift.clusters.',
      );
    }
    const credential = await strategy.getCredential(cluster, {});
    if (credential.type === 'bearer token') return { token: credential.token };
    return credential.type === 'anonymous'
      ? {}
      : {
          certData: toBase64(credential.cert),
          keyData: toBase64(credential.key),
        };
  });
  return Object.assign(withUser(endpoint, getUser), {
    needsUser: NEEDS_USER.includes(provider),
  });
}

function toBase64(pem: string): string {
  return Buffer.from(pem).toString('base64');
}
