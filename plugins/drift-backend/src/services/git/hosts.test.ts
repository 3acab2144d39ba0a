import { ConfigReader } from '@backstage/config';
import { ScmIntegrations } from '@backstage/integration';
import { gitCredentials } from './credentials';
import { cloneUrl, commitUrl, parseFileUrl } from './hosts';

const integrations = ScmIntegrations.fromConfig(
  new ConfigReader({
    integrations: {
      github: [{ host: 'github.com', token: 'hub' }],
      gitlab: [{ host: 'gitlab.com', token: 'lab' }],
      gitea: [
        { host: 'gitea.example.com', username: 'drift', password: 'tea' },
      ],
      bitbucketCloud: [{ username: 'drift', appPassword: 'cloud' }],
      bitbucketServer: [{ host: 'stash.example.com', token: 'server' }],
      azure: [
        {
          host: 'dev.azure.com',
          credentials: [{ personalAccessToken: 'azure' }],
        },
      ],
    },
  }),
);
const credentials = gitCredentials(integrations);
const basic = text => `Basic ${Buffer.from(text).toString('base64')}`;

it.each([
  [
    'https://github.com/acme/web/blob/main/my%20app/c.yaml',
    'https://github.com/acme/web.git',
    '/acme/web/commit/1',
    basic('x-access-token:hub'),
  ],
  [
    'https://gitlab.com/acme/sub/web/-/blob/main/my%20app/c.yaml',
    'https://gitlab.com/acme/sub/web.git',
    '/acme/sub/web/-/commit/1',
    basic('oauth2:lab'),
  ],
  [
    'https://gitea.example.com/acme/web/src/branch/main/my%20app/c.yaml',
    'https://gitea.example.com/acme/web.git',
    '/acme/web/commit/1',
    basic('drift:tea'),
  ],
  [
    'https://bitbucket.org/acme/web/src/main/my%20app/c.yaml',
    'https://bitbucket.org/acme/web.git',
    '/acme/web/commits/1',
    basic('drift:cloud'),
  ],
  [
    'https://stash.example.com/projects/A/repos/web/browse/my%20app/c.yaml?at=refs/heads/main',
    'https://stash.example.com/scm/A/web.git',
    '/projects/A/repos/web/commits/1',
    'Bearer server',
  ],
  [
    'https://dev.azure.com/acme/shop/_git/web?path=%2Fmy%20app%2Fc.yaml&version=GBmain',
    'https://dev.azure.com/acme/shop/_git/web',
    '/acme/shop/_git/web/commit/1',
    basic(':azure'),
  ],
])('reads %s', async (location, clone, commitPath, authorization) => {
  const { repository, ...rest } = parseFileUrl(new URL(location), integrations);
  expect(rest).toEqual({ ref: 'main', file: 'my app/c.yaml' });
  expect(cloneUrl(repository)).toBe(clone);
  expect(new URL(commitUrl(repository, '1', integrations)).pathname).toBe(
    commitPath,
  );
  expect(await credentials(repository)).toBe(authorization);
});

it('gives no credentials for another host, or for plain HTTP to an HTTPS host', async () => {
  expect(await credentials('https://example.com/acme/web')).toBeUndefined();
  expect(await credentials('http://github.com/acme/web')).toBeUndefined();
});
