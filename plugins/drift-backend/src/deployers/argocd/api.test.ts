import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { EVERYTHING, startPortal } from '../../__testUtils__/portal';
import { SECRET_VALUE } from '../../__testUtils__/world';
import { WRITES, entityRoute } from '../../__testUtils__/writing';
import { configMap, startArgoWorld } from './__testUtils__/argoWorld';

jest.setTimeout(90_000);

const PASSWORD = 'argo-password-canary';
const LEAK = 'leaked-by-argo-canary';
const secret = (value, annotations?) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'web', annotations },
  stringData: { password: value },
});

let world;
let portal;
let url;
let applications = [];
let sessions = 0;
let isBroken = false;
const syncs = [];
let refusesSync = false;
let onUnansweredSync;

const server = createServer(async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, url);
  const reply = (status, body) =>
    response.writeHead(status).end(JSON.stringify(body));
  if (pathname === '/api/v1/session') {
    const { username, password } = await json(request);
    return username === 'drift' && password === PASSWORD
      ? reply(200, { token: `t${++sessions}` })
      : reply(401, {});
  }
  if (request.headers.authorization !== `Bearer t${sessions}`)
    return reply(401, { code: 16 });
  if (pathname === '/api/v1/applications') {
    const items = applications.filter(
      ({ metadata }) => metadata.name === searchParams.get('name'),
    );
    return reply(200, { items: items.length ? items : null });
  }
  if (isBroken) return reply(500, { message: LEAK });
  if (request.method === 'POST') {
    if (onUnansweredSync) return onUnansweredSync();
    if (refusesSync) return reply(400, { message: LEAK });
    syncs.push({ pathname, body: await json(request) });
    return reply(200, applications[0]);
  }
  if (
    !pathname.endsWith('/managed-resources') ||
    searchParams.get('appNamespace') !== 'argocd'
  )
    return reply(404, {});
  const leaky = secret(LEAK, {
    'kubectl.kubernetes.io/last-applied-configuration': LEAK,
  });
  return reply(200, {
    items: [
      {
        kind: 'ConfigMap',
        name: 'web',
        targetState: JSON.stringify(configMap('web', { colour: 'red' })),
      },
      { kind: 'Secret', name: 'web', targetState: JSON.stringify(leaky) },
      { kind: 'ConfigMap', name: 'old', targetState: 'null' },
    ],
  });
});

beforeAll(async () => {
  world = await startArgoWorld();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url = `http://127.0.0.1:${server.address().port}`;
  portal = await startPortal({
    ...world.config(),
    argocd: {
      username: 'drift',
      password: PASSWORD,
      appLocatorMethods: [
        { type: 'config', instances: [{ name: 'hub', url }] },
      ],
    },
    drift: {
      writes: WRITES,
      scopes: [
        {
          ...EVERYTHING,
          repositories: [world.repositoryUrl],
          write: { namespaces: ['web'], deployers: true },
        },
      ],
    },
  });
});

afterAll(async () => {
  await portal?.stop();
  server.closeAllConnections();
  server.close();
  await world?.stop();
});

const unknown = text => ({
  sync: 'Unknown',
  targets: [{ problem: { message: expect.stringContaining(text) } }],
});

it("takes a plugin's output from the API, and shows no Secret's value", async () => {
  await world.sync(
    'web',
    configMap('web', { colour: 'red' }),
    secret(SECRET_VALUE),
  );
  await world.apply(
    world.application(
      'web',
      { source: { plugin: { name: 'tanka' } } },
      { sync: { status: 'Synced', revision: 'abc' } },
    ),
  );
  applications = [
    JSON.parse(
      await world.kubectl([
        '-n',
        'argocd',
        'get',
        'application/web',
        '-o',
        'json',
      ]),
    ),
  ];
  await portal.register(
    world.entity('web', {
      'argocd/app-name': 'web',
      'argocd/instance-name': 'hub',
    }),
  );
  const { targets } = await portal.until('web', { sync: 'Synced' });
  expect(targets).toMatchObject([
    {
      name: 'web@hub',
      cluster: 'main',
      revision: 'abc',
      objectCount: 2,
      notCompared: [{ field: 'data.password' }],
      deployer: { url: `${url}/applications/argocd/web` },
    },
  ]);

  // The session ends, and the next request must start another.
  const ended = ++sessions;
  await world.setData('web', { colour: 'blue' });
  const drifted = await portal.until('web', {
    findings: [{ field: 'data.colour' }],
  });
  isBroken = true;
  const failed = await portal.until('web', unknown('answered 500'));
  isBroken = false;
  expect(sessions).toBe(ended + 1);
  expect(
    JSON.stringify([drifted, failed, portal.logs, await portal.journal('web')]),
  ).not.toMatch(/canary/);
});

it('asks the API for a sync, and journals that or its refusal', async () => {
  await portal.until('web', { sync: 'OutOfSync' });
  const sync = (body = {}) =>
    portal.call('developer', 'POST', `${entityRoute('web')}/sync`, {
      target: 'web@hub',
      ...body,
    });
  const { body: preview } = await sync({ dryRun: true });
  expect(preview).toMatchObject({ changes: [{ field: 'data.colour' }] });
  expect(syncs).toEqual([]);

  expect((await sync({ previewId: preview.previewId })).status).toBe(200);
  expect(syncs).toEqual([
    {
      pathname: '/api/v1/applications/web/sync',
      body: { appNamespace: 'argocd', prune: false, revision: 'abc' },
    },
  ]);
  refusesSync = true;
  const refused = await sync();
  expect(refused.body.error.message).toContain('answered 400');
  const journal = await portal.journal('web');
  const actor = 'user:default/developer';
  expect(journal.filter(({ write }) => write)).toMatchObject([
    { type: 'write.failed', actor },
    { type: 'write.synced', actor },
  ]);
  expect(JSON.stringify([refused, journal])).not.toContain(LEAK);
});

it('does not call a sync failed if its request runs out of time', async () => {
  const writes = async () =>
    (await portal.journal('web')).filter(({ write }) => write);
  const before = await writes();
  const timeout = AbortSignal.timeout.bind(AbortSignal);
  const clock = new AbortController();
  const spy = jest
    .spyOn(AbortSignal, 'timeout')
    .mockImplementation(ms => AbortSignal.any([timeout(ms), clock.signal]));
  onUnansweredSync = () => {
    spy.mockRestore();
    clock.abort(new DOMException('', 'TimeoutError'));
  };
  const answer = await portal.call(
    'developer',
    'POST',
    `${entityRoute('web')}/sync`,
    { target: 'web@hub' },
  );
  expect(answer).toMatchObject({
    status: 502,
    body: {
      error: { message: expect.stringMatching(/TimeoutError.*may have begun/) },
    },
  });
  expect(await writes()).toEqual(before);
});

it('is Unknown for a stale render, a repository out of scope and an unknown instance', async () => {
  const destination = { name: 'main' };
  applications.push(
    world.application(
      'stale',
      { destination },
      { conditions: [{ type: 'ComparisonError', message: LEAK }] },
    ),
    world.application('foreign', {
      destination,
      source: { repoURL: `${world.git.url}/other/services` },
    }),
  );
  await portal.register(
    world.entity('stale'),
    world.entity('foreign'),
    world.entity('lost', {
      'argocd/app-name': 'web',
      'argocd/instance-name': 'nowhere',
    }),
  );
  expect(
    JSON.stringify(await portal.until('stale', unknown('ComparisonError'))),
  ).not.toContain(LEAK);
  await portal.until(
    'foreign',
    unknown('No scope lets this entity read repository'),
  );
  await portal.until('lost', unknown('no instance named nowhere'));
});
