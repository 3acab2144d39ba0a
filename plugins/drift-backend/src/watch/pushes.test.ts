import { isPushTo, readPush } from './pushes';

const gitHub = {
  ref: 'refs/heads/main',
  after: 'abc',
  repository: {
    html_url: 'https://github.com/Acme/Web',
    clone_url: 'https://github.com/Acme/Web.git',
  },
};

it.each([
  ['GitHub or Gitea', gitHub, 'https://github.com/acme/web'],
  [
    'GitLab',
    {
      object_kind: 'push',
      project: { git_ssh_url: 'git@gitlab.com:acme/group/web.git' },
    },
    'https://gitlab.com/acme/group/web',
  ],
  [
    'Bitbucket Cloud',
    {
      push: { changes: [] },
      repository: {
        links: { html: { href: 'https://bitbucket.org/acme/web' } },
      },
    },
    'https://bitbucket.org/acme/web',
  ],
  [
    'Bitbucket Server',
    {
      eventKey: 'repo:refs_changed',
      repository: { slug: 'web', project: { key: 'ACME' } },
    },
    'https://git.example.com/scm/acme/web',
  ],
])('finds the repository of a push to %s', (_, payload, repository) => {
  const isPushed = url => isPushTo(readPush(payload), url);
  expect(isPushed(repository)).toBe(true);
  expect(isPushed(`${repository}-docs`)).toBe(false);
});

it.each([
  { action: 'opened', repository: gitHub.repository },
  { object_kind: 'note', project: { web_url: 'https://gitlab.com/acme/web' } },
  { ...gitHub, repository: 7 },
  'text',
  null,
])('takes %j for no push', payload => {
  expect(readPush(payload)).toBeUndefined();
});
