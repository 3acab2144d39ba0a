import { startPostgres, waitFor } from 'drift-testbed';
import {
  createDriftExceptionConditionalDecision,
  driftExceptionConditions,
} from '../..';
import { startPortal, user } from '../../__testUtils__/portal';
import {
  DAY_MS,
  HOUR_MS,
  databaseConfig,
  inMs,
} from '../../__testUtils__/requests';
import { startWorld } from '../../__testUtils__/world';

jest.setTimeout(120_000);

const POLICIES = [
  {
    name: 'production',
    namespaces: ['*-production'],
    approvers: ['owner', 'sre'],
    approvals: 2,
    maxDuration: '7d',
  },
  { name: 'secrets', kinds: ['Secret', '*Role'], approvers: ['sre'] },
];

let world;
let postgres;

beforeAll(async () => {
  [world, postgres] = await Promise.all([startWorld(), startPostgres()]);
});

afterAll(() => Promise.all([world?.stop(), postgres?.stop()]));

describe.each(['sqlite', 'postgres'])('the workflow on %s', database => {
  const NAMES = ['tuned', 'paused', 'renewed', 'secret', 'shop-production'];
  let portal;

  beforeAll(async () => {
    const entities = [];
    for (const name of NAMES)
      entities.push(await world.deploy(`${database}-${name}`));
    const exceptions = {
      policies: POLICIES,
      breakGlass: ['owner', 'sre'],
      grantPermission: true,
    };
    portal = await startPortal(
      {
        ...world.config(),
        ...databaseConfig(database, postgres),
        drift: { exceptions },
      },
      { entities },
    );
    for (const { metadata } of entities)
      await portal.until(metadata.name, { sync: 'Synced' });
  });

  afterEach(() => portal.setPolicy());
  afterAll(() => portal?.stop());

  function service(shortName) {
    const name = `${database}-${shortName}`;
    const entityRef = `component:default/${name}`;
    const terms = { entityRef, reason: 'Incident' };
    return {
      name,
      entityRef,
      request: (body, caller = 'developer') =>
        portal.call(caller, 'POST', 'exceptions', {
          ...terms,
          expiresAt: inMs(HOUR_MS),
          ...body,
        }),
      async write(manager, data, kind = 'configmap') {
        const before = (await portal.journal(name)).length;
        await world.cluster.kubectl([
          ...['-n', name, 'patch', kind, name, `--field-manager=${manager}`],
          ...['-p', JSON.stringify({ data })],
        ]);
        await waitFor(async () =>
          expect((await portal.journal(name)).length).toBeGreaterThan(before),
        );
        return portal.status(name);
      },
    };
  }

  const act = (caller, id, action, comment?) =>
    portal.call(caller, 'POST', `exceptions/${id}/${action}`, { comment });
  const inbox = async (caller, view) =>
    (
      await portal.call(caller, 'GET', `exceptions?view=${view}`)
    ).body.items.map(({ id }) => id);
  const refusal = (status, text) => ({
    status,
    body: { error: { message: expect.stringContaining(text) } },
  });
  const moveTo = async (name, group) => {
    await portal.register(user(name, group));
    await waitFor(async () =>
      expect(
        (await portal.call(name, 'GET', 'viewer')).body.identities,
      ).toEqual([`user:default/${name}`, `group:default/${group}`]),
    );
  };

  it('hands a field to one controller, whatever it writes, and to nobody else', async () => {
    const { name, entityRef, request, write } = service('tuned');
    await write('tuning-controller', { size: 'large', colour: 'green' });
    const handOver = {
      target: 'default',
      manager: 'tuning-controller',
      kind: 'ConfigMap',
      name,
      path: 'data.size',
    };
    const preview = rule =>
      portal.call('developer', 'POST', 'exceptions/preview', {
        entityRef,
        handOver: { ...handOver, ...rule },
      });
    expect((await preview({})).body).toEqual({
      findings: [expect.objectContaining({ field: 'data.size' })],
      requirements: [expect.objectContaining({ policy: 'default' })],
      maxDurationMs: 90 * DAY_MS,
    });
    expect((await preview({ path: '' })).body).toMatchObject({
      findings: [{ field: 'data.colour' }, { field: 'data.size' }],
      whyBroad: expect.stringContaining('whole object'),
    });
    for (const [rule, cause] of [
      [{ manager: 'kubectl-edit' }, 'must name a controller'],
      [{ manager: 'Mozilla' }, 'must name a controller'],
      [{ manager: 'argocd-server' }, 'must name a controller'],
      [{ path: 'data.*' }, 'handOver.path'],
      [{ target: 'staging' }, 'It has: default'],
      [{ nmae: 'web' }, 'nmae'],
      [{ kind: 'configmap' }, 'It has: ConfigMap, Deployment, Secret'],
      [{ name: 'other*' }, 'no ConfigMap named other*'],
      [{ namespace: 'elsewhere' }, 'in namespace elsewhere'],
      [{ manager: 'Tuning-Controller' }, 'under the name tuning-controller'],
      [{ path: 'spec.size' }, 'has no field spec'],
      [
        { kind: 'Deployment', path: 'spec.replica' },
        'no field replica under spec',
      ],
      [{ kind: 'Deployment', path: 'status.replicas' }, 'never compares'],
      [
        { kind: 'Deployment', path: 'spec.template.spec.containers[0]' },
        'go by their name',
      ],
      [
        { kind: 'Deployment', path: 'spec.template.spec.containers.image' },
        'no field image',
      ],
    ]) {
      expect(await preview(rule)).toMatchObject(refusal(400, cause));
      expect(
        await request({
          kind: 'hand-over',
          handOver: { ...handOver, ...rule },
        }),
      ).toMatchObject(refusal(400, cause));
    }
    for (const path of [
      'spec.template.spec.containers[name=app].resources.limits[*]',
      'spec.template.spec.containers[*].args[0]',
      'metadata.labels["example.com/tier"]',
    ])
      expect((await preview({ kind: 'Deployment', path })).status).toBe(200);
    const choices = await portal.call(
      'developer',
      'GET',
      `entities/component/default/${name}/hand-over-choices`,
    );
    expect(choices.body.items).toHaveLength(3);
    expect(choices.body.items).toContainEqual({
      target: 'default',
      resource: { apiVersion: 'v1', kind: 'ConfigMap', namespace: name, name },
      fields: expect.arrayContaining([
        { path: 'data.size', manager: 'tuning-controller' },
      ]),
    });

    await write('tuning-controller', { colour: 'red' });
    const { id } = (await request({ kind: 'hand-over', handOver })).body;
    expect((await request({ kind: 'hand-over', handOver })).status).toBe(409);
    await write('tuning-controller', { size: 'huge' });
    expect((await act('team-lead', id, 'approve')).body.state).toBe('approved');
    expect((await write('tuning-controller', { size: 'tiny' })).sync).toBe(
      'Excepted',
    );
    expect((await write('kubectl-edit', { size: 'mine' })).sync).toBe(
      'OutOfSync',
    );
    expect(await write('tuning-controller', { size: 'small' })).toMatchObject({
      sync: 'Synced',
      exceptions: [{ id, state: 'approved', mayReview: false }],
    });

    const broad = (
      await request({ kind: 'hand-over', handOver: { ...handOver, name: '*' } })
    ).body;
    expect((await act('team-lead', broad.id, 'approve')).body.state).toBe(
      'pending',
    );
    expect((await act('platform-admin', broad.id, 'approve')).body.state).toBe(
      'approved',
    );
  });

  it('brings a hand-over up for review before it ends', async () => {
    const { name, request } = service('tuned');
    const handOver = {
      target: 'default',
      manager: 'hpa',
      kind: 'Deployment',
      name,
      path: 'spec.replicas',
    };
    const long = await request({
      kind: 'hand-over',
      handOver,
      expiresAt: inMs(30 * DAY_MS),
    });
    const approved = (await act('team-lead', long.body.id, 'approve')).body;
    expect(
      Date.parse(approved.expiresAt) - Date.parse(approved.reviewDueAt),
    ).toBe(7 * DAY_MS);
    expect(await act('team-lead', approved.id, 'review')).toMatchObject(
      refusal(409, 'not up for review'),
    );

    const { id } = (
      await request({
        kind: 'hand-over',
        handOver: { ...handOver, manager: 'keda' },
        expiresAt: inMs(8000),
      })
    ).body;
    await act('team-lead', id, 'approve');
    await waitFor(async () =>
      expect(await inbox('team-lead', 'review')).toEqual([id]),
    );
    expect(
      (await act('team-lead', id, 'review', 'Still needed')).body,
    ).toMatchObject({
      review: { by: 'user:default/team-lead', comment: 'Still needed' },
    });
    expect(await inbox('team-lead', 'review')).toEqual([]);
  });

  it('pauses with approval or by breaking glass, and leaves the drift visible', async () => {
    const { name, request, write } = service('paused');
    const pause = { kind: 'pause', target: 'default' };
    await write('kubectl-edit', { colour: 'blue' });
    expect(
      await request({ ...pause, expiresAt: inMs(2 * DAY_MS) }),
    ).toMatchObject(refusal(400, 'A pause can last at most 1 day'));
    const asked = (await request(pause)).body;
    expect((await portal.status(name)).targets[0].pause).toBeUndefined();

    const glass = {
      ...pause,
      breakGlass: true,
      ticketUrl: 'https://example.com/INC-7',
    };
    expect(await request(glass, 'outsider')).toMatchObject(
      refusal(403, 'open to storefront or sre'),
    );
    expect((await request(pause, 'on-call')).status).toBe(403);
    const { id, expiresAt, state } = (await request(glass, 'on-call')).body;
    expect(state).toBe('approved');
    expect(await portal.status(name)).toMatchObject({
      sync: 'OutOfSync',
      targets: [{ pause: { exceptionId: id, until: expiresAt } }],
    });
    expect((await portal.journal(name))[0]).toMatchObject({
      type: 'exception.requested',
      actor: 'user:default/on-call',
      breakGlass: true,
      ticketUrl: glass.ticketUrl,
    });

    await act('on-call', id, 'revoke');
    expect((await portal.status(name)).targets[0].pause).toBeUndefined();
    expect(await inbox('team-lead', 'review')).toEqual([id]);
    expect((await act('on-call', id, 'review')).status).toBe(403);
    const reviews = await Promise.all(
      ['team-lead', 'platform-admin'].map(caller => act(caller, id, 'review')),
    );
    expect(reviews.map(({ status }) => status).sort()).toEqual([200, 409]);

    await act('team-lead', asked.id, 'approve');
    await write('kubectl-edit', { colour: 'red' });
    expect((await portal.status(name)).targets[0].pause.exceptionId).toBe(
      asked.id,
    );
  });

  it('renews by a new approval, and refuses a value that the requester has not seen', async () => {
    const { name, request, write } = service('renewed');
    const [seen] = (await write('kubectl-edit', { colour: 'blue' })).findings;
    const [finding] = (await write('kubectl-edit', { colour: 'pink' }))
      .findings;
    const findingIds = [finding.id];
    const asSeen = ({ id, changedAt }) => ({
      findingIds,
      seen: { [id]: changedAt },
    });
    expect(await request(asSeen(seen))).toMatchObject(
      refusal(409, 'since you looked'),
    );
    for (const [body, cause] of [
      [{ ticketUrl: 'data:text/html,x' }, 'ticketUrl: must be an http(s) URL'],
      [{ breakGlass: true }, 'breakGlass: is only for a pause'],
      [{ kind: 'forever' }, 'kind'],
      [{ renews: 'nothing' }, 'in force or has expired'],
    ])
      expect(await request({ findingIds, ...body })).toMatchObject(
        refusal(400, cause),
      );

    const old = (await request(asSeen(finding))).body;
    await act('team-lead', old.id, 'approve');
    expect(await inbox('developer', 'ending')).toContain(old.id);
    expect(await inbox('outsider', 'ending')).toEqual([]);
    expect(
      await request({ kind: 'pause', target: 'default', renews: old.id }),
    ).toMatchObject(refusal(400, 'something else'));
    const { id } = (
      await request({
        findingIds,
        renews: old.id,
        expiresAt: inMs(30 * DAY_MS),
      })
    ).body;
    expect((await portal.status(name)).findings).toMatchObject([
      { exceptionId: old.id, pendingExceptionId: id },
    ]);
    await act('team-lead', id, 'approve');
    expect(await portal.status(name)).toMatchObject({
      findings: [{ exceptionId: id }],
      exceptions: [
        { id, state: 'approved' },
        { state: 'expired', renewedBy: id },
      ],
    });
    expect(await inbox('developer', 'ending')).not.toContain(id);
  });

  it('keeps the approval of what a renewal leaves out', async () => {
    const { name, request, write } = service('renewed');
    await write('kubectl-edit', { kept: '1', left: '2' });
    const { findings } = await portal.until(name, { findingCount: 3 });
    const findingIds = findings.slice(1).map(({ id }) => id);
    const old = (await request({ findingIds })).body;
    await act('team-lead', old.id, 'approve');
    const { id } = (
      await request({ findingIds: [findingIds[0]], renews: old.id })
    ).body;
    await act('team-lead', id, 'approve');
    expect(await portal.status(name)).toMatchObject({
      sync: 'Excepted',
      findings: [{}, { exceptionId: id }, { exceptionId: old.id }],
    });
  });

  it('ends a waiting renewal with the revocation of its exception', async () => {
    const { request } = service('renewed');
    const pause = { kind: 'pause', target: 'default' };
    const old = (await request(pause)).body;
    await act('team-lead', old.id, 'approve');
    const renewal = (await request({ ...pause, renews: old.id })).body;
    expect(renewal.previous.expiresAt).toBe(old.expiresAt);
    await act('team-lead', old.id, 'revoke');
    expect(await act('team-lead', renewal.id, 'approve')).toMatchObject(
      refusal(409, 'The request has been withdrawn'),
    );
    expect((await request({ ...pause, renews: old.id })).status).toBe(400);
  });

  it('leaves a Secret to the named group, even against the owner and the admin', async () => {
    const { name, request, write } = service('secret');
    const { findings } = await write(
      'kubectl-edit',
      { password: 'bmV3' },
      'secret',
    );
    const { id } = (await request({ findingIds: [findings[0].id] })).body;
    for (const caller of ['team-lead', 'platform-admin']) {
      expect(await inbox(caller, 'waiting')).not.toContain(id);
      expect(await act(caller, id, 'approve')).toMatchObject(
        refusal(403, 'Only sre can approve'),
      );
    }
    expect(await inbox('on-call', 'waiting')).toEqual([id]);

    const notSecrets = {
      not: driftExceptionConditions.touchesObjectKind({ names: ['Secret'] }),
    };
    const grantIf = conditions =>
      portal.setPolicy(permission =>
        permission.name === 'drift.exception.grant'
          ? createDriftExceptionConditionalDecision(permission, conditions)
          : { result: 'ALLOW' },
      );
    const {
      hasKind,
      isBreakGlass,
      lastsAtMost,
      touchesCluster,
      touchesEnvironment,
      touchesNamespace,
    } = driftExceptionConditions;
    for (const conditions of [
      notSecrets,
      hasKind({ kinds: ['pause'] }),
      isBreakGlass(),
      lastsAtMost({ hours: 0.5 }),
    ]) {
      grantIf(conditions);
      expect(await act('on-call', id, 'approve')).toMatchObject(
        refusal(403, 'drift.exception.grant'),
      );
    }
    expect(
      (await request({ kind: 'pause', target: 'default', breakGlass: true }))
        .status,
    ).toBe(403);
    grantIf({
      allOf: [
        touchesCluster({ names: ['main'] }),
        touchesEnvironment({ names: ['default'] }),
        touchesEnvironment({ names: ['main'] }),
        touchesNamespace({ names: ['*-secret'] }),
        lastsAtMost({ hours: 1 }),
      ],
    });
    await act('on-call', id, 'approve');
    expect((await portal.status(name)).sync).toBe('Excepted');
  });

  it('counts two approvals in production, each only while its giver is an approver', async () => {
    const { name, request, write } = service('shop-production');
    const { findings } = await write('kubectl-edit', { colour: 'blue' });
    const findingIds = [findings[0].id];
    expect(
      await request({ findingIds, expiresAt: inMs(8 * DAY_MS) }),
    ).toMatchObject(refusal(400, 'policy production'));
    expect(
      (
        await portal.call('developer', 'POST', 'exceptions/preview', {
          entityRef: name,
          findingIds,
        })
      ).body,
    ).toEqual({
      findings: [],
      requirements: [expect.objectContaining({ count: 2 })],
      maxDurationMs: 7 * DAY_MS,
      cappedBy: 'production',
    });
    const { id } = (await request({ findingIds })).body;
    const twice = await Promise.all(
      [1, 2].map(() => act('on-call', id, 'approve')),
    );
    expect(twice.map(({ status }) => status).sort()).toEqual([200, 409]);
    expect(await act('on-call', id, 'approve')).toMatchObject(
      refusal(409, 'awaits another approval, by storefront or sre'),
    );
    expect(await inbox('on-call', 'waiting')).toEqual([]);

    await moveTo('on-call', 'billing');
    expect((await act('team-lead', id, 'approve')).body).toMatchObject({
      state: 'pending',
      requirements: [
        {
          policy: 'production',
          count: 2,
          approvedBy: ['user:default/team-lead'],
        },
      ],
    });
    expect(
      (await portal.call('sre-lead', 'GET', 'exceptions/counts')).body,
    ).toEqual({
      waiting: 1,
      mine: 0,
      ending: 1,
      review: 0,
    });
    expect((await act('sre-lead', id, 'approve')).body.state).toBe('approved');
    expect(
      (await portal.journal(name)).map(({ type }) => type).slice(0, 3),
    ).toEqual([
      'exception.approved',
      'exception.endorsed',
      'exception.endorsed',
    ]);

    const map = await portal.call(
      'outsider',
      'GET',
      `entities/component/default/${name}/responsibilities`,
    );
    expect(map.body).toMatchObject({
      owners: ['group:default/storefront'],
      targets: [
        {
          approval: [
            {
              approvers: ['group:default/storefront', 'group:default/sre'],
              count: 2,
            },
            { approvers: ['group:default/sre'], kinds: ['Secret', '*Role'] },
          ],
          told: expect.arrayContaining([
            {
              topic: 'deleted',
              recipients: ['group:default/storefront'],
              severity: 'high',
            },
          ]),
        },
      ],
    });
  });

  it('pages the inbox without a gap or a repeat', async () => {
    const all = await inbox('developer', 'mine');
    const paged = [];
    let cursor;
    do {
      const { body } = await portal.call(
        'developer',
        'GET',
        `exceptions?view=mine&limit=2${cursor ? `&cursor=${cursor}` : ''}`,
      );
      paged.push(...body.items.map(({ id }) => id));
      cursor = body.nextCursor;
    } while (cursor);
    expect(all.length).toBeGreaterThan(2);
    expect(paged).toEqual(all);
  });
});
