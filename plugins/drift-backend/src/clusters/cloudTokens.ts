import type { LoggerService } from '@backstage/backend-plugin-api';
import type { Config } from '@backstage/config';
import type {
  AuthenticationStrategy,
  ClusterDetails,
} from '@backstage/plugin-kubernetes-node';
import { cached } from './kubeConfigs';

// Well below the shortest life of a token that the strategies hand out.
const TOKEN_REUSE_MS = 60_000;

type Strategies = typeof import('@backstage/plugin-kubernetes-backend');

const STRATEGIES: Record<
  string,
  (
    library: Strategies,
    config: Config,
    logger: LoggerService,
  ) => AuthenticationStrategy
> = {
  aws: (library, config) => new library.AwsIamStrategy({ config }),
  azure: (library, _config, logger) =>
    new library.AzureIdentityStrategy(logger),
  googleServiceAccount: (library, config) =>
    new library.GoogleServiceAccountStrategy({ config }),
};

/** Tokens from Backstage's own strategy, or undefined if the provider is not a server-side cloud one. */
export function cloudTokens(
  provider: string,
  cluster: ClusterDetails,
  { config, logger }: { config: Config; logger: LoggerService },
): (() => Promise<string | undefined>) | undefined {
  if (!Object.hasOwn(STRATEGIES, provider)) return undefined;
  let strategy: AuthenticationStrategy | undefined;
  return cached(TOKEN_REUSE_MS, async () => {
    // Loaded on first use: it brings three cloud SDKs with it.
    strategy ??= STRATEGIES[provider](
      require('@backstage/plugin-kubernetes-backend'),
      config,
      logger,
    );
    const credential = await strategy.getCredential(cluster, {});
    return credential.type === 'bearer token' ? credential.token : undefined;
  });
}
