import { startGitServer, startGitea, waitFor } from 'drift-testbed';
import { EVERYTHING, startPortal } from '../../__testUtils__/portal';
import { SECRET_VALUE, manifests, startWorld } from '../../__testUtils__/world';
import { WRITES } from '../../__testUtils__/writing';
import { adopt, findingOf } from './__testUtils__/adopting';
import { startHostStandIn } from './__testUtils__/hostStandIn';

jest.setTimeout(120_000);

const TOKEN = 'host-token-canary';
const PULLS = 'repos/acme/services/pulls';
const hosts = {};
const servers = [];
let world;
let gitea;
let portal;

const proposals = async name =>
  (await portal.journal(name)).filter(({ type }) => type === 'write.proposed');

async function hotfix(name, data) {
  await world.setData(name, data);
  const [[key, live]] = Object.entries(data);
  return findingOf(portal, name, key, { live });
}

beforeAll(async () => {
  [world, gitea] = await Promise.all([startWorld(), startGitea()]);
  const { url, remote } = await gitea.createRepository('services');
  const config = world.config();
  config.integrations.gitea.push(gitea.integration);
  const at = (name, base) =>
    world.deploy(name, {
      'backstage.io/managed-by-location': `url:${base}/${name}/catalog-info.yaml`,
    });
  const entities = [
    await at('web', `${url}/src/branch/main`),
    await at('pinned', `${url}/src/tag/v1`),
    await world.deploy('ungranted'),
  ];
  for (const name of ['github', 'gitlab']) {
    const git = await startGitServer(world.folder, { password: TOKEN });
    servers.push(git);
    hosts[name] = await startHostStandIn(name, TOKEN);
    config.integrations[name] = [
      {
        host: new URL(git.url).host,
        apiBaseUrl: hosts[name].url,
        token: TOKEN,
        ...(name === 'gitlab' && { baseUrl: git.url }),
      },
    ];
    entities.push(await at(name, `${git.url}/acme/services/blob/main`));
  }
  await world.repository.git('config', 'http.receivepack', 'true');
  await world.repository.git('tag', 'v1');
  await world.repository.git('push', remote, 'main', 'v1');
  const repositories = [gitea, ...servers].map(server => `${server.url}/*`);
  const granted = {
    ...EVERYTHING,
    repositories,
    write: { pullRequests: true },
  };
  portal = await startPortal(
    { ...config, drift: { scopes: [EVERYTHING, granted], writes: WRITES } },
    { entities },
  );
  for (const { metadata } of entities)
    await portal.until(metadata.name, { sync: 'Synced' });
});

afterAll(async () => {
  await portal?.stop();
  await Promise.all([world, gitea, ...servers].map(one => one?.stop()));
});

describe('on Gitea', () => {
  it('opens one pull request for many clicks, and its merge resolves the finding', async () => {
    const finding = await hotfix('web', { colour: 'blue' });
    const preview = await adopt(portal, finding, { dryRun: true });
    expect(preview.body).toEqual({
      dryRun: true,
      verified: true,
      repository: `${gitea.url}/acme/services`,
      branch: 'main',
      adopts: [{ resource: finding.resource, field: 'data.colour' }],
      patch: expect.stringContaining('+data: {colour: blue, size: small}\n'),
      warnings: [],
    });
    expect(await gitea.api('GET', PULLS)).toEqual([]);

    const answers = await Promise.all(
      ['developer', 'developer'].map(by => adopt(portal, finding, {}, by)),
    );
    answers.push(await adopt(portal, finding, {}, 'team-lead'));
    const url = `${gitea.url}/acme/services/pulls/1`;
    const actor = 'user:default/developer';
    const pullRequest = { url, number: 1, openedBy: actor };
    for (const { body } of answers) expect(body).toMatchObject({ pullRequest });
    const opened = await gitea.api('GET', PULLS);
    expect(opened).toMatchObject([
      { title: 'Adopt data.colour of ConfigMap/web' },
    ]);
    await findingOf(portal, 'web', 'colour', { pullRequest });
    expect(await proposals('web')).toMatchObject([
      { actor, pullRequestUrl: url, findings: [{ id: finding.id }] },
    ]);
    const said = JSON.stringify([answers, opened, portal.logs]);
    expect(said).not.toContain(SECRET_VALUE);
    expect(said).not.toContain(gitea.integration.password);

    await waitFor(() => gitea.api('POST', `${PULLS}/1/merge`, { Do: 'merge' }));
    await portal.until('web', { sync: 'Synced' });
    expect(await portal.journal('web')).toContainEqual(
      expect.objectContaining({ resolution: 'adopted' }),
    );
    const file = 'repos/acme/services/contents/web/k8s/app.yaml';
    expect(atob((await gitea.api('GET', file)).content)).toBe(
      manifests('web').replace('red', 'blue'),
    );
  });

  it('stops showing one that is closed, and can then open another', async () => {
    const finding = await hotfix('web', { size: 'large' });
    const { number } = (await adopt(portal, finding)).body.pullRequest;
    await gitea.api('PATCH', `${PULLS}/${number}`, { state: 'closed' });
    await waitFor(async () =>
      expect(await findingOf(portal, 'web', 'size')).not.toHaveProperty(
        'pullRequest',
      ),
    );
    const again = await adopt(portal, finding);
    expect(again.body.pullRequest.number).toBe(number + 1);

    // That one does not adopt the next value.
    const next = await hotfix('web', { size: 'huge' });
    expect(next).not.toHaveProperty('pullRequest');
  });

  it('opens none while writing is stopped, or for a misspelt dry run', async () => {
    const finding = await hotfix('web', { shape: 'round' });
    const before = await gitea.api('GET', 'repos/acme/services/branches');
    expect((await adopt(portal, finding, { dryrun: true })).status).toBe(400);
    const setWriteSwitch = to =>
      portal.call('platform-admin', 'POST', `writes/${to}`, { reason: 'Fire' });
    await setWriteSwitch('stop');
    const real = await adopt(portal, finding);
    const preview = await adopt(portal, finding, { dryRun: true });
    await setWriteSwitch('allow');
    expect(real.status).toBe(423);
    expect(preview.body).toMatchObject({
      verified: true,
      refusal: { message: expect.stringContaining('Fire') },
    });
    expect(await gitea.api('GET', 'repos/acme/services/branches')).toEqual(
      before,
    );
  });

  it('opens a pull request for an edit whose patch would show a secret', async () => {
    await world.cluster.kubectl(['-n', 'web', 'delete', 'secret', 'web']);
    const finding = await findingOf(portal, 'web', 'missing');
    const { body } = await adopt(portal, finding);
    expect(body).toMatchObject({
      verified: true,
      pullRequest: { openedBy: 'user:default/developer' },
    });
    expect(body).not.toHaveProperty('patch');
    expect(JSON.stringify(body)).not.toContain(SECRET_VALUE);
  });
});

it.each([
  ['pinned', { message: expect.stringContaining('v1, which is not a branch') }],
  [
    'ungranted',
    { suggestedConfig: expect.stringContaining('pullRequests: true') },
  ],
])('gives only the patch for %s', async (name, refusal) => {
  const { body } = await adopt(portal, await hotfix(name, { colour: 'blue' }));
  expect(body).toMatchObject({ verified: true, refusal });
  expect(body.patch).toContain('colour: blue');
  expect(body).not.toHaveProperty('pullRequest');
  expect(await world.repository.git('branch', '--list', 'drift/*')).toBe('');
});

it('says why there is no patch, where it cannot open a pull request', async () => {
  await world.cluster.kubectl(['-n', 'pinned', 'delete', 'secret', 'pinned']);
  const { body } = await adopt(
    portal,
    await findingOf(portal, 'pinned', 'missing'),
  );
  expect(body).toMatchObject({
    verified: false,
    refusal: { message: expect.stringContaining('There is no patch') },
  });
  expect(JSON.stringify(body)).not.toContain(SECRET_VALUE);
});

describe.each(['github', 'gitlab'])('on %s', name => {
  it('pushes one commit, opens a request for it, and follows that', async () => {
    const finding = await hotfix(name, { colour: 'blue' });
    const { body } = await adopt(portal, finding);
    expect(body).toMatchObject({ pullRequest: { number: 1 } });
    await adopt(portal, finding);
    const { requests } = hosts[name];
    expect(requests).toMatchObject([
      { base: 'main', body: expect.stringContaining('user:default/developer') },
    ]);
    const range = `main..${requests[0].head}`;
    expect(
      await world.repository.git('log', '--format=%an', '--numstat', range),
    ).toBe(`Drift\n\n1\t1\t${name}/k8s/app.yaml`);

    requests[0].isOpen = false;
    await waitFor(async () =>
      expect(await findingOf(portal, name, 'colour')).not.toHaveProperty(
        'pullRequest',
      ),
    );
  });

  it('finds a request whose answer was lost, and opens no second', async () => {
    const finding = await hotfix(name, { size: 'large' });
    hosts[name].dropsAnswer = true;
    expect((await adopt(portal, finding)).status).toBe(502);
    expect(await portal.journal(name)).toContainEqual(
      expect.objectContaining({
        type: 'write.failed',
        actor: 'user:default/developer',
        comment: expect.stringContaining(
          `${hosts[name].requests[1].head} was pushed`,
        ),
      }),
    );
    const pullRequest = { number: 2, openedBy: 'user:default/developer' };
    await findingOf(portal, name, 'size', { pullRequest });
    const again = await adopt(portal, finding, {}, 'team-lead');
    expect(again.body).toMatchObject({ pullRequest });
    expect(hosts[name].requests).toHaveLength(2);
    expect(await proposals(name)).toHaveLength(2);
  });
});
