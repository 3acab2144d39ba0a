import { request } from 'node:http';
import { component, startPortal } from '../../__testUtils__/portal';

jest.setTimeout(90_000);

const SECRET = 'correct-horse-battery';
const NAMES = [
  'plan',
  'limits',
  'except',
  'stale',
  'advice',
  'gone',
  'bad',
  'wording',
];

let portal;
beforeAll(async () => {
  const token = (subject, permission) => ({
    type: 'static',
    options: { token: `token-of-${subject}-for-tests`, subject },
    accessRestrictions: [{ plugin: 'drift', permission }],
  });
  const externalAccess = [
    token('ci', 'drift.report.create'),
    token('reader', 'drift.status.read'),
  ];
  portal = await startPortal(
    {
      backend: { auth: { externalAccess } },
      drift: {
        comparison: {
          ignore: [{ path: 'uptime', reason: 'It always moves' }],
          mask: [{ path: 'licence' }],
        },
      },
    },
    {
      entities: [
        ...NAMES.map(name => component(name, {})),
        component('mixed', { 'drift/targets': '[' }),
      ],
    },
  );
  for (const name of NAMES) await portal.until(name, { configured: false });
});
afterAll(() => portal?.stop());

function plan(live = SECRET) {
  const entry = (before, after) => ({
    address: 'aws_db_instance.main',
    mode: 'managed',
    type: 'aws_db_instance',
    change: {
      actions: ['update'],
      before,
      after,
      before_sensitive: { pin: true },
    },
  });
  return {
    format_version: '1.2',
    resource_drift: [entry({ pin: 'declared' }, { pin: live })],
    resource_changes: [entry({ pin: live }, { pin: 'declared' })],
  };
}
const CLEAN = { format_version: '1.2', planned_values: {} };
const HOST = { kind: 'host', name: 'db-1' };

const path = name => `entities/component/default/${name}`;
const postPlan = (name, body, query = '', caller = 'ci') =>
  portal.call(caller, 'POST', `${path(name)}/reports/terraform?${query}`, body);
const postReport = (name, body) =>
  portal.call('ci', 'POST', `${path(name)}/reports`, {
    system: 'ansible',
    ...body,
  });

async function except(name) {
  const { findings } = await portal.status(name);
  const { body } = await portal.call('developer', 'POST', 'exceptions', {
    entityRef: name,
    findingIds: findings.map(({ id }) => id),
    reason: 'Rotated by hand',
    expiresAt: new Date(Date.now() + 3_600_000).toISOString(),
  });
  await portal.call('team-lead', 'POST', `exceptions/${body.id}/approve`, {});
}

it('shows a plan on its entity without its secrets, until a clean plan comes', async () => {
  expect(await postPlan('plan', plan(), 'workspace=prod')).toEqual({
    status: 200,
    body: { target: 'terraform:prod', sync: 'OutOfSync', findingCount: 1 },
  });
  const status = await portal.status('plan');
  expect(status).toMatchObject({
    configured: true,
    sync: 'OutOfSync',
    targets: [{ sourceType: 'terraform', report: { reportedBy: 'ci' } }],
    findings: [{ field: 'pin', cause: 'live-edit', live: '(hidden)' }],
  });
  const { body: list } = await portal.call('developer', 'GET', 'entities');
  expect(list.items).toContainEqual(
    expect.objectContaining({ entityRef: status.entityRef }),
  );

  await postPlan('plan', { ...CLEAN, errored: true }, 'workspace=prod');
  expect(await portal.status('plan')).toMatchObject({
    sync: 'Unknown',
    findingCount: 1,
    targets: [{ problem: { type: 'report' } }],
  });
  const prior_state = {
    values: { root_module: { resources: [{ address: 'aws_vpc.main' }] } },
  };
  await postPlan('plan', { ...plan(), prior_state }, 'workspace=prod');
  expect(await portal.status('plan')).toMatchObject({
    sync: 'Unknown',
    targets: [
      {
        problem: {
          message: expect.stringContaining('leaves out aws_vpc.main'),
        },
      },
    ],
  });
  await postPlan('plan', CLEAN, 'workspace=prod');
  expect(await portal.status('plan')).toMatchObject({
    sync: 'Synced',
    findings: [],
  });
  const journal = await portal.journal('plan');
  expect(journal.map(({ type }) => type)).toEqual([
    'finding.resolved',
    'finding.opened',
  ]);
  expect(JSON.stringify([status, journal, portal.logs])).not.toContain(SECRET);
});

it.each([
  ['ci', 200],
  ['developer', 200],
  ['reader', 403],
  ['outsider', 403],
  ['platform-admin', 403],
  ['nobody', 401],
])('answers a report from %s with %i', async (caller, status) => {
  expect(
    await postPlan('limits', CLEAN, `workspace=${caller}`, caller),
  ).toMatchObject({ status });
});

it('lets the reporting token read nothing', async () => {
  await postPlan('limits', plan());
  for (const route of [
    path('limits'),
    path('absent'),
    'entities',
    'journal?entityRef=limits',
    '../catalog/entities',
  ])
    expect(await portal.call('ci', 'GET', route)).toMatchObject({
      status: 403,
    });
  expect(await postPlan('absent', CLEAN)).toMatchObject({ status: 404 });
});

it('keeps an exception only while the hidden value stays', async () => {
  await postPlan('except', plan());
  await except('except');
  await postPlan('except', plan());
  expect((await portal.status('except')).sync).toBe('Excepted');
  await postPlan('except', plan('another-secret'));
  expect((await portal.status('except')).sync).toBe('OutOfSync');
});

it('turns Unknown when the next report is late, and leaves health alone', async () => {
  await postPlan('stale', CLEAN, 'interval=1s');
  const { health, targets } = await portal.until('stale', { sync: 'Unknown' });
  expect(health).toBeUndefined();
  expect(targets).toMatchObject([
    {
      problem: { type: 'stale', message: expect.stringContaining('of 1s') },
      lastGood: { sync: 'Synced' },
    },
  ]);
});

it('shows an advisory report, screened, without changing sync', async () => {
  await postPlan('advice', CLEAN);
  await postReport('advice', {
    advisory: true,
    findings: [
      { resource: HOST, path: ['ntp'], desired: 'on', live: 'off' },
      { resource: HOST, path: ['pin'], live: SECRET, sensitive: true },
      { resource: HOST, path: ['db_password'], live: SECRET },
      { resource: HOST, path: ['licence'], live: SECRET },
      { resource: HOST, path: ['uptime'], live: 5 },
    ],
  });
  const status = await portal.status('advice');
  expect(status).toMatchObject({
    sync: 'Synced',
    findingCount: 4,
    targets: [
      {
        name: 'ansible:default',
        advisory: true,
        sync: 'OutOfSync',
        ignored: [{ field: 'uptime' }],
      },
      { name: 'terraform:default' },
    ],
  });
  expect(JSON.stringify(status)).not.toContain(SECRET);
});

it('hides credentials in what a report says about itself', async () => {
  const detail = `It became ${SECRET}`;
  const { body } = await postReport('wording', {
    error: `Could not reach postgres://app:${SECRET}@db`,
    findings: [
      { resource: HOST, path: ['a'], detail: `Ran with --password ${SECRET}` },
      { resource: HOST, path: ['pin'], live: SECRET, sensitive: true, detail },
      { resource: HOST, path: ['token'], live: SECRET, detail },
    ],
  });
  expect(body.error).toBe('Could not reach postgres://app:(hidden)@db');
  const status = await portal.status('wording');
  expect(status.findingCount).toBe(3);
  expect(
    JSON.stringify([status, await portal.journal('wording')]),
  ).not.toContain(SECRET);
});

it('keeps reported targets while the catalog’s come and go', async () => {
  await portal.until('mixed', { targets: [{ name: 'default' }] });
  await postPlan('mixed', CLEAN);
  const reported = { name: 'terraform:default', sync: 'Synced' };
  await portal.register(component('mixed', { 'drift/targets': '[]' }));
  const problem = { message: expect.stringContaining('Too small') };
  await portal.until('mixed', { targets: [{ problem }, reported] });
  await portal.register(component('mixed', {}));
  expect(await portal.until('mixed', { targets: [reported] })).toMatchObject({
    sync: 'Synced',
  });
});

it('removes a workspace with its findings and closes their exceptions', async () => {
  await postPlan('gone', plan(), 'workspace=old');
  await except('gone');
  const remove = caller =>
    portal.call(
      caller,
      'DELETE',
      `${path('gone')}/reports/terraform?workspace=old`,
    );
  expect(
    (await portal.call('ci', 'DELETE', `${path('gone')}/reports/Terra_form`))
      .status,
  ).toBe(400);
  expect((await remove('outsider')).status).toBe(403);
  expect((await remove('ci')).status).toBe(200);
  expect((await remove('ci')).status).toBe(404);
  expect(await portal.status('gone')).toMatchObject({
    targets: [],
    findings: [],
    exceptions: [{ state: 'resolved' }],
  });
});

it.each([
  [() => postPlan('bad', { version: 4, lineage: 'a' }), /a state.*show -json/],
  [() => postPlan('bad', `{"a": ${SECRET}}`), /not JSON/],
  [() => postPlan('bad', CLEAN, 'workspace=a:b'), /workspace: must/],
  [() => postPlan('bad', CLEAN, 'interval=soon'), /interval: must/],
  [() => postReport('bad', {}), /findings/],
  [
    () =>
      postReport('bad', { findings: [{ resource: HOST }, { resource: HOST }] }),
    /same resource/,
  ],
])('refuses bad input and stores nothing (%#)', async (post, message) => {
  const { status, body } = await post();
  expect(status).toBe(400);
  expect(body.error.message).toMatch(message);
  expect(JSON.stringify(body)).not.toContain(SECRET.slice(0, 7));
  expect((await portal.status('bad')).targets).toEqual([]);
});

it('refuses an oversized plan before it is sent', async () => {
  const spy = jest.spyOn(globalThis, 'fetch');
  await postPlan('bad', '');
  const [url, { headers }] = spy.mock.calls.find(([address]) =>
    String(address).includes('/reports/'),
  );
  spy.mockRestore();
  const upload = request(url, {
    method: 'POST',
    headers: { ...headers, 'Content-Length': 65 * 2 ** 20 },
  });
  const response = await new Promise((resolve, reject) =>
    upload.on('response', resolve).on('error', reject).flushHeaders(),
  );
  upload.destroy();
  expect(response.statusCode).toBe(413);
});
