import {
  type ScmIntegrationRegistry,
  DefaultAzureDevOpsCredentialsProvider,
  DefaultGithubCredentialsProvider,
  getBitbucketCloudOAuthToken,
  getBitbucketServerRequestOptions,
} from '@backstage/integration';

function basic(user: string, password: string | undefined): string | undefined {
  return (
    password && `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`
  );
}

/** Gives the Authorization header for Git requests to a repository, from the portal's `integrations`. */
export function gitCredentials(
  integrations: ScmIntegrationRegistry,
): (url: string) => Promise<string | undefined> {
  const github =
    DefaultGithubCredentialsProvider.fromIntegrations(integrations);
  const azure =
    DefaultAzureDevOpsCredentialsProvider.fromIntegrations(integrations);

  return async url => {
    const gitea = integrations.gitea.byUrl(url)?.config;
    const server = integrations.bitbucketServer.byUrl(url)?.config;
    const gitlab = integrations.gitlab.byUrl(url)?.config;
    const configuredUrl =
      gitea?.baseUrl ??
      gitlab?.baseUrl ??
      server?.apiBaseUrl ??
      integrations.github.byUrl(url)?.config.apiBaseUrl;
    // Integrations match by host alone, and a team could ask for the plain-HTTP form of one.
    if (!url.startsWith('https:') && !configuredUrl?.startsWith('http:'))
      return undefined;

    if (gitea) return basic(gitea.username ?? 'token', gitea.password);
    if (gitlab) return basic('oauth2', gitlab.token);
    if (server)
      return getBitbucketServerRequestOptions(server).headers.Authorization;
    if (integrations.github.byUrl(url))
      return basic(
        'x-access-token',
        (await github.getCredentials({ url })).token,
      );
    if (integrations.azure.byUrl(url))
      return (await azure.getCredentials({ url }))?.headers.Authorization;

    const cloud = integrations.bitbucketCloud.byUrl(url)?.config;
    if (cloud?.clientId && cloud.clientSecret) {
      return basic(
        'x-token-auth',
        await getBitbucketCloudOAuthToken(cloud.clientId, cloud.clientSecret),
      );
    }
    if (cloud?.token)
      return basic(
        cloud.username ? 'x-bitbucket-api-token-auth' : 'x-token-auth',
        cloud.token,
      );
    return cloud?.username && basic(cloud.username, cloud.appPassword);
  };
}
