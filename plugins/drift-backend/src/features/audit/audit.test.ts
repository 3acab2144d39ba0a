import { waitFor } from 'drift-testbed';
import { startAuditedWorld } from '../../__testUtils__/auditedWorld';
import { startPortal, user } from '../../__testUtils__/portal';
import { SECRET_VALUE } from '../../__testUtils__/world';

jest.setTimeout(120_000);

const NAMES = ['edits', 'early', 'scaled', 'rehearsed', 'acted', 'disguised'];
const token = (subject, permission?) => ({
  type: 'static',
  options: { subject, token: `token-of-${subject}` },
  ...(permission && { accessRestrictions: [{ plugin: 'drift', permission }] }),
});

let world;
let portal;

beforeAll(async () => {
  world = await startAuditedWorld([
    'developer',
    'team-lead',
    'sre@example.com',
    'Contractor',
  ]);
  const entities = [];
  for (const name of NAMES) entities.push(await world.deploy(name));
  const withEmail = user('responder', 'sre');
  withEmail.spec.profile = { email: 'SRE@example.com' };
  portal = await startPortal(
    {
      ...world.config(),
      backend: {
        auth: {
          externalAccess: [
            token('audit', 'drift.audit.create'),
            token('reporter', 'drift.report.create'),
            token('unrestricted'),
          ],
        },
      },
      drift: {
        audit: {
          clusters: [{ name: 'main', subjects: ['audit', 'reporter'] }],
        },
      },
    },
    { entities: [...entities, withEmail] },
  );
  world.relay.forwardTo(
    `${portal.url}/drift/clusters/main/audit`,
    portal.tokens.audit,
  );
  for (const name of NAMES) await portal.until(name, { sync: 'Synced' });
});

afterAll(async () => {
  await portal?.stop();
  await world?.stop();
});

const actorOf = (name, field) =>
  waitFor(async () => {
    const { findings } = await portal.status(name);
    const { actor } = findings.find(finding => finding.field === field);
    if (!actor) throw new Error(`${field} of ${name} has no actor`);
    return actor;
  });

const certainly = name => ({
  username: name,
  userRef: `user:default/${name}`,
  client: expect.stringMatching(/^kubectl\/v/),
  at: expect.any(String),
});

const patch = (username, name, data, ...flags) =>
  world.as(username, name, [
    ...['patch', 'configmap', name, '-p', JSON.stringify({ data })],
    ...flags,
  ]);

it('names the author of each edit, of a removed field and of the undoing', async () => {
  await patch('developer', 'edits', { colour: 'blue' });
  expect(await actorOf('edits', 'data.colour')).toEqual(certainly('developer'));
  await patch('team-lead', 'edits', { size: null });
  expect(await actorOf('edits', 'data.size')).toEqual(certainly('team-lead'));
  expect(await actorOf('edits', 'data.colour')).toEqual(certainly('developer'));

  await patch('team-lead', 'edits', { colour: 'red' });
  await waitFor(async () =>
    expect(await portal.journal('edits')).toMatchObject([
      { type: 'finding.resolved', actor: 'user:default/team-lead' },
      { type: 'finding.opened', actor: 'user:default/team-lead' },
      { type: 'finding.opened', actor: 'user:default/developer' },
    ]),
  );
});

it('finds an author in the journal who is not in the catalog', async () => {
  await patch('Contractor', 'edits', { shape: 'round' });
  await actorOf('edits', 'data.shape');
  for (const person of ['Contractor', 'user:default/contractor'])
    expect(
      (await portal.call('developer', 'GET', `journal?person=${person}`)).body
        .items,
    ).toMatchObject([{ actor: null, changedBy: { username: 'Contractor' } }]);
});

it('names nobody until the event comes, however late', async () => {
  const release = world.relay.hold();
  await world.as('developer', 'early', ['delete', 'configmap', 'early']);
  const { findings } = await portal.until('early', { sync: 'OutOfSync' });
  expect(findings).toMatchObject([{ type: 'missing' }]);
  expect(findings[0].actor).toBeUndefined();
  release();
  expect(await actorOf('early', '')).toEqual(certainly('developer'));
});

it('uses an event that came before the finding', async () => {
  const entity = await world.deploy('later');
  await patch('developer', 'later', { colour: 'blue' });
  await world.eventsArrived();
  await portal.register(entity);
  expect(await actorOf('later', 'data.colour')).toEqual(certainly('developer'));
});

it('covers scale, and finds a user by email address', async () => {
  const scale = ['scale', 'deployment/scaled', '--replicas=5'];
  await world.as('sre@example.com', 'scaled', scale);
  expect(await actorOf('scaled', 'spec.replicas')).toEqual({
    ...certainly('responder'),
    username: 'sre@example.com',
  });
});

it('names the caller, and whom they acted as', async () => {
  await patch('team-lead', 'acted', { colour: 'blue' }, '--as=developer');
  expect(await actorOf('acted', 'data.colour')).toEqual({
    ...certainly('team-lead'),
    impersonatedUser: 'developer',
  });
});

it("finds what a person adds under a controller's name, and not what the controller adds", async () => {
  const asOperator = '--field-manager=tuning-operator';
  await world.cluster.kubectl([
    '-n',
    'disguised',
    'label',
    'deployment/disguised',
    'tuned=yes',
    asOperator,
  ]);
  await world.as('developer', 'disguised', [
    'label',
    'configmap/disguised',
    'kapp.k14s.io/app=1',
    '--field-manager=kapp',
  ]);
  await patch('developer', 'disguised', { extra: '1' }, asOperator);
  await portal.until('disguised', {
    findings: [{ field: 'data.extra', cause: 'live-edit' }],
    targets: [{ ownedByOthers: [{ field: 'metadata.labels.tuned' }] }],
  });
});

it('blames nobody when two users could have done it', async () => {
  const entity = await world.deploy('unseen');
  await patch('developer', 'unseen', { colour: 'blue' });
  await patch('team-lead', 'unseen', { size: 'large' });
  await world.eventsArrived();
  await portal.register(entity);
  expect(await actorOf('unseen', 'data.colour')).toMatchObject({
    username: 'team-lead',
    uncertain: { others: ['developer'] },
  });
  const entries = await portal.journal('unseen');
  expect(entries.map(({ actor }) => actor)).toEqual([null, null]);
});

it('does not count dry runs or failed calls', async () => {
  const remove = ['delete', 'configmap', 'rehearsed'];
  const setReplicas = (replicas, ...flags) => [
    ...['patch', 'deployment', 'rehearsed', '-p'],
    JSON.stringify({ spec: { replicas } }),
    ...flags,
  ];
  const lead = args => world.as('team-lead', 'rehearsed', args);
  await lead([...remove, '--dry-run=server']);
  await lead(setReplicas(7, '--dry-run=server'));
  await expect(lead(setReplicas(-1))).rejects.toThrow('Invalid value');
  await world.as('developer', 'rehearsed', setReplicas(7));
  await world.as('developer', 'rehearsed', remove);
  await world.eventsArrived();
  for (const field of ['', 'spec.replicas'])
    expect(await actorOf('rehearsed', field)).toEqual(certainly('developer'));
});

describe('the route', () => {
  const event = {
    auditID: 'one',
    stage: 'ResponseComplete',
    verb: 'update',
    requestURI: '/api/v1/namespaces/vault/secrets/vault',
    user: { username: 'developer' },
    objectRef: { resource: 'secrets', namespace: 'vault', name: 'vault' },
    responseStatus: { code: 200 },
    requestObject: { stringData: { password: SECRET_VALUE } },
    stageTimestamp: new Date().toISOString(),
  };
  const post = (body, caller = 'audit', cluster = 'main') =>
    portal.call(caller, 'POST', `clusters/${cluster}/audit`, body);
  const listOf = (...items) => ({ kind: 'EventList', items });

  it('records an event once, beside one that it cannot read', async () => {
    expect((await post(listOf(event, { verb: 7 }))).body).toMatchObject({
      recorded: 1,
      unreadable: 1,
      faults: [expect.stringContaining('Event 1: auditID')],
    });
    expect((await post(listOf(event))).body).toMatchObject({
      recorded: 0,
      ignored: 1,
    });
  });

  it.each([
    ['nobody', 'main', 401, 'Missing credentials'],
    ['platform-admin', 'main', 403, 'Only a service token'],
    ['unrestricted', 'main', 403, 'does not list the subject "unrestricted"'],
    ['reporter', 'main', 403, 'drift.audit.create'],
    ['audit', 'other', 403, 'does not list the subject "audit"'],
  ])('refuses %s for cluster %s', async (caller, cluster, status, message) => {
    expect(await post(listOf(event), caller, cluster)).toMatchObject({
      status,
      body: { error: { message: expect.stringContaining(message) } },
    });
  });

  it('refuses a body that is broken or too large, and does not repeat it', async () => {
    const broken = await post(`{"items": ${SECRET_VALUE}`);
    expect(broken.status).toBe(400);
    expect(broken.body.error.message).toBe('The body is not JSON');
    expect(portal.logs.join()).not.toContain(SECRET_VALUE);
    const large = await post(' '.repeat(32 * 2 ** 20 + 1));
    expect(large.status).toBe(413);
    expect(large.body.error.message).toContain('32 MiB');
  });
});
