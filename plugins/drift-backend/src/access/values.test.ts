import { waitFor } from 'drift-testbed';
import { startPortal } from '../__testUtils__/portal';
import { DAY_MS, inMs } from '../__testUtils__/requests';
import { startWorld } from '../__testUtils__/world';

jest.setTimeout(120_000);

const VALUE = 'northwind';
const ENTITY = 'entities/component/default/web';
const staticToken = subject => ({
  type: 'static',
  options: { subject, token: `token-of-the-${subject}` },
});

let world;
let portal;
let routes;

beforeAll(async () => {
  world = await startWorld();
  const drift = {
    auditors: ['audit'],
    auditorSubjects: ['archive'],
    comparison: { ignore: [{ path: 'data.size', reason: 'Tuned at night' }] },
    exceptions: {
      policies: [
        {
          name: 'here',
          clusters: ['main'],
          approvers: ['owner', 'user:on-call'],
        },
        {
          name: 'elsewhere',
          clusters: ['other'],
          approvers: ['user:sre-lead'],
        },
      ],
    },
  };
  const backend = {
    auth: { externalAccess: ['service', 'archive'].map(staticToken) },
  };
  portal = await startPortal(
    { ...world.config(), drift, backend },
    { entities: [await world.deploy('web')] },
  );
  await portal.until('web', { sync: 'Synced' });
  await world.setData('web', { size: VALUE });
  for (const colour of [VALUE, 'red', VALUE, 'red', VALUE]) {
    await world.setData('web', { colour });
    await portal.until('web', { findingCount: colour === VALUE ? 1 : 0 });
  }
  const condition = {
    type: 'ReplicaFailure',
    status: 'True',
    message: `No image ${VALUE}`,
  };
  const stalled = {
    ...condition,
    type: 'Progressing',
    status: 'False',
    reason: 'ProgressDeadlineExceeded',
  };
  await world.cluster.request(
    'PATCH',
    '/apis/apps/v1/namespaces/web/deployments/web/status',
    {
      status: { observedGeneration: 1, conditions: [condition, stalled] },
    },
  );
  const { findings } = await portal.until('web', { health: 'Degraded' });
  const { body } = await portal.call('developer', 'POST', 'exceptions', {
    entityRef: 'web',
    findingIds: [findings[0].id],
    reason: 'Incident',
    expiresAt: inMs(DAY_MS),
  });
  const handOver = {
    target: 'default',
    manager: 'kubectl-patch',
    kind: 'ConfigMap',
  };
  routes = [
    ...[
      ENTITY,
      'entities',
      'fleet',
      'fleet/highlights',
      'exceptions',
      `exceptions/${body.id}`,
    ],
    ...['journal', 'journal/export?format=json', 'journal/export?format=csv'],
  ].map(route => ['GET', route]);
  await world.cluster.request(
    'PATCH',
    '/api/v1/namespaces/web/configmaps/web?fieldManager=tuner',
    {
      data: { tuned: VALUE },
    },
  );
  await portal.until('web', { findingCount: 2 });
  routes.push([
    'POST',
    'exceptions/preview',
    { entityRef: 'web', handOver: { ...handOver, manager: 'tuner' } },
  ]);
});
afterAll(() => Promise.all([portal?.stop(), world?.stop()]));

async function routesWithValues(caller) {
  const answers = await Promise.all(
    routes.map(route => portal.call(caller, ...route)),
  );
  expect(answers.map(({ status }) => status)).toEqual(routes.map(() => 200));
  return routes.filter((_, index) =>
    JSON.stringify(answers[index]).includes(VALUE),
  );
}

it.each([
  'developer',
  'sub-team-member',
  'platform-admin',
  'auditor',
  'archive',
])('shows %s the values on every route', async caller => {
  expect(await routesWithValues(caller)).toEqual(routes);
});

it('shows an approver the values of the places that they approve', async () => {
  expect(await routesWithValues('on-call')).toEqual(
    expect.arrayContaining(
      routes.filter(([, route]) => /web$|exceptions|journal/.test(route)),
    ),
  );
});

it.each(['outsider', 'sre-lead', 'service'])(
  'shows %s the field, the writer and the state, and no value',
  async caller => {
    expect(await routesWithValues(caller)).toEqual([]);
    expect(await portal.status('web', caller)).toMatchObject({
      sync: 'OutOfSync',
      findings: [
        {
          field: 'data.colour',
          manager: 'kubectl-patch',
          valuesWithheld: true,
        },
        { field: 'data.tuned' },
      ],
      recurring: [{ field: 'data.colour' }],
      targets: [{ ignored: [{ field: 'data.size' }] }],
    });
  },
);

it("keeps a renderer's message, which may quote its input, for the owners", async () => {
  await world.repository.commit({
    'chart/k8s/Chart.yaml': 'apiVersion: v2\nname: chart\nversion: 1.0.0',
    'chart/k8s/templates/a.yaml': `{{ fail "${VALUE} is no region" }}`,
  });
  await portal.register(world.entity('chart'));
  const status = await portal.until('chart', {
    targets: [{ problem: { type: 'source' } }],
  });
  expect(JSON.stringify(status)).toContain(VALUE);
  expect(
    JSON.stringify(await portal.status('chart', 'outsider')),
  ).not.toContain(VALUE);
});

it('puts no value in a signal or an event', async () => {
  await waitFor(() =>
    expect(portal.logs.join()).toContain('exception.requested'),
  );
  expect(portal.signals).not.toEqual([]);
  expect(JSON.stringify([portal.signals, portal.logs])).not.toContain(VALUE);
});
