import { startPostgres, waitFor } from 'drift-testbed';
import { startPortal } from '../../__testUtils__/portal';
import {
  DAY_MS,
  databaseConfig,
  inMs,
  ownedBy,
} from '../../__testUtils__/requests';
import { startWorld } from '../../__testUtils__/world';

jest.setTimeout(120_000);

let world;
let postgres;

beforeAll(async () => {
  [world, postgres] = await Promise.all([startWorld(), startPostgres()]);
});

afterAll(() => Promise.all([world?.stop(), postgres?.stop()]));

describe.each(['sqlite', 'postgres'])('exceptions on %s', database => {
  const names = Array.from(
    { length: 16 },
    (_, index) => `${database}-${index}`,
  );
  let portal;

  beforeAll(async () => {
    const entities = [];
    for (const name of names) entities.push(await world.deploy(name));
    portal = await startPortal(
      { ...world.config(), ...databaseConfig(database, postgres) },
      { entities },
    );
  });

  afterEach(() => portal.setPolicy());
  afterAll(() => portal?.stop());

  /** A service of its own, with one finding per entry of `data`. */
  async function drifted(data = { colour: 'blue' }) {
    const name = names.pop();
    await world.setData(name, data);
    const { findings, entityRef } = await portal.until(name, {
      sync: 'OutOfSync',
    });
    const body = {
      entityRef,
      findingIds: findings.map(({ id }) => id),
      reason: 'Incident',
      expiresAt: inMs(DAY_MS),
    };
    const request = (changes = {}, caller = 'developer') =>
      portal.call(caller, 'POST', 'exceptions', { ...body, ...changes });
    return { name, entityRef, findings, request };
  }

  const act = (caller, id, action, body?) =>
    portal.call(caller, 'POST', `exceptions/${id}/${action}`, body);
  const stateOf = async id =>
    (await portal.call('developer', 'GET', `exceptions/${id}`)).body.state;
  const steps = async name =>
    (await portal.journal(name))
      .map(({ type, actor }) => [type, actor])
      .reverse();

  it('needs a second owner, then excepts the finding until it is revoked', async () => {
    const { name, request } = await drifted();
    const reason = `<b>"Incident"</b>'); DROP TABLE journal; -- é😀`;
    const {
      status,
      body: { id, ...created },
    } = await request({ reason });
    expect([status, created.state, created.allowedActions]).toEqual([
      201,
      'pending',
      ['withdraw'],
    ]);
    expect(await portal.status(name)).toMatchObject({
      sync: 'OutOfSync',
      findings: [{ pendingExceptionId: id }],
    });

    for (const caller of ['developer', 'outsider', 'service']) {
      for (const action of ['approve', 'reject'])
        expect((await act(caller, id, action)).status).toBe(403);
    }
    expect(
      await act('team-lead', id, 'approve', { comment: 'Until Monday' }),
    ).toMatchObject({
      status: 200,
      body: {
        state: 'approved',
        reason,
        decidedBy: 'user:default/team-lead',
        decisionComment: 'Until Monday',
      },
    });
    expect(await portal.status(name)).toMatchObject({
      sync: 'Excepted',
      findings: [{ exceptionId: id }],
    });
    expect((await act('platform-admin', id, 'reject')).status).toBe(409);

    // A Withdraw dialog that was opened before the approval.
    expect((await act('developer', id, 'withdraw')).status).toBe(409);
    expect((await act('outsider', id, 'revoke')).status).toBe(403);
    expect((await act('developer', id, 'revoke')).body.state).toBe('revoked');
    expect((await act('developer', id, 'revoke')).status).toBe(409);
    expect(await portal.status(name)).toMatchObject({
      sync: 'OutOfSync',
      exceptions: [{ id, state: 'revoked' }],
    });
    expect(await steps(name)).toEqual([
      ['finding.opened', null],
      ['exception.requested', 'user:default/developer'],
      ['exception.approved', 'user:default/team-lead'],
      ['exception.revoked', 'user:default/developer'],
    ]);
  });

  it('lets owners, their sub-teams and admins request, and nobody approve their own request', async () => {
    const { name, request } = await drifted();
    for (const caller of ['outsider', 'service'])
      expect((await request({}, caller)).status).toBe(403);
    expect((await portal.status(name, 'outsider')).requestRefusal).toContain(
      'Only the owner (storefront)',
    );
    const { id } = (await request({}, 'platform-admin')).body;
    expect((await act('platform-admin', id, 'approve')).status).toBe(403);
    expect((await act('sub-team-member', id, 'reject')).body.state).toBe(
      'rejected',
    );
    expect((await steps(name)).at(-1)).toEqual([
      'exception.rejected',
      'user:default/sub-team-member',
    ]);
    expect(
      (await act('platform-admin', (await request()).body.id, 'approve')).body
        .state,
    ).toBe('approved');
  });

  it('stops applying at its end, can then be renewed, and lets a request lapse that nobody decided on', async () => {
    const { name, findings, request } = await drifted({
      colour: 'blue',
      size: 'large',
    });
    // Long enough for three requests on a busy machine.
    const expiresAt = inMs(10_000);
    const [approved, undecided] = await Promise.all(
      findings.map(
        async ({ id }) =>
          (await request({ findingIds: [id], expiresAt })).body.id,
      ),
    );
    await act('team-lead', approved, 'approve');
    expect(await portal.status(name)).toMatchObject({
      sync: 'OutOfSync',
      findings: [{ exceptionId: approved }, {}],
    });

    await waitFor(async () =>
      expect([await stateOf(approved), await stateOf(undecided)]).toEqual([
        'expired',
        'lapsed',
      ]),
    );
    expect((await portal.status(name)).findings[0].exceptionId).toBeUndefined();
    expect((await act('team-lead', undecided, 'approve')).status).toBe(409);
    await waitFor(async () =>
      expect(await portal.journal(name)).toEqual(
        expect.arrayContaining(
          ['exception.expired', 'exception.lapsed'].map(type =>
            expect.objectContaining({ type, at: expiresAt, actor: null }),
          ),
        ),
      ),
    );

    const renew = (renews, { id }) => request({ findingIds: [id], renews });
    expect((await renew(undecided, findings[1])).status).toBe(400);
    const renewal = (await renew(approved, findings[0])).body;
    expect(renewal).toMatchObject({ state: 'pending', renews: approved });
    expect((await act('developer', renewal.id, 'revoke')).body.state).toBe(
      'withdrawn',
    );
    expect((await steps(name)).at(-1)).toEqual([
      'exception.withdrawn',
      'user:default/developer',
    ]);
  });

  it('covers only the value that was approved, even a hidden one', async () => {
    const { name, request } = await drifted();
    await act('team-lead', (await request()).body.id, 'approve');
    const setPassword = password =>
      world.cluster.kubectl([
        '-n',
        name,
        'patch',
        `secret/${name}`,
        '-p',
        JSON.stringify({ stringData: { password } }),
      ]);
    await setPassword('first');
    const findingIds = [
      (await portal.until(name, { findingCount: 2 })).findings[1].id,
    ];
    const { id } = (await request({ findingIds })).body;
    await act('team-lead', id, 'approve');
    expect((await portal.status(name)).sync).toBe('Excepted');
    expect((await request({ findingIds })).body.error.message).toMatch(
      /data.password already has an exception in force, requested by developer/,
    );

    await setPassword('other');
    await portal.until(name, { sync: 'OutOfSync' });
    const read = async caller =>
      (await portal.call(caller, 'GET', `exceptions/${id}`)).body;
    expect(await read('developer')).toMatchObject({
      state: 'approved',
      changedFindings: [{ field: 'data.password', masked: true }],
    });
    const { body } = await request({ findingIds, renews: id, reason: 'Again' });
    expect(body).not.toHaveProperty('renews');
    expect(body.previous).toMatchObject({
      id,
      reason: 'Incident',
      findings: [{ field: 'data.password' }],
    });
    expect(JSON.stringify(body)).not.toContain('liveHash');
    await act('team-lead', body.id, 'approve');
    expect(await read('developer')).toMatchObject({
      state: 'expired',
      renewedBy: body.id,
      mayRenew: false,
    });
  });

  it.each([
    ['another value', 'green'],
    ['the value in Git', 'red'],
  ])(
    'does not cover one of several findings again once it has had %s',
    async (_, colour) => {
      const { name, request } = await drifted({
        colour: 'blue',
        size: 'large',
      });
      const { id } = (await request()).body;
      await act('team-lead', id, 'approve');
      await portal.until(name, { sync: 'Excepted' });

      await world.setData(name, { colour });
      await waitFor(async () =>
        expect((await portal.status(name)).findings[0].live).not.toBe('blue'),
      );
      await world.setData(name, { colour: 'blue' });
      const { findings, sync } = await portal.until(name, {
        findings: [{ live: 'blue' }, { live: 'large', exceptionId: id }],
      });
      expect([sync, findings[0].exceptionId]).toEqual(['OutOfSync', undefined]);

      const again = await request({ findingIds: [findings[0].id] });
      const { previous } = (
        await portal.call('outsider', 'GET', `exceptions/${again.body.id}`)
      ).body;
      const { changedFindings } = (
        await portal.call('outsider', 'GET', `exceptions/${id}`)
      ).body;
      expect(again.body.previous.findings).toMatchObject([{ live: 'blue' }]);
      expect(
        [...previous.findings, ...changedFindings].map(({ live }) => live),
      ).toEqual([undefined, undefined]);
      await act('team-lead', again.body.id, 'approve');
      expect((await portal.status(name)).sync).toBe('Excepted');
    },
  );

  it('refuses to approve a value that has changed since the request', async () => {
    const { name, request } = await drifted();
    const { id } = (await request()).body;
    await world.setData(name, { colour: 'green' });
    await portal.until(name, { findings: [{ live: 'green' }] });
    expect(await act('team-lead', id, 'approve')).toMatchObject({
      status: 409,
      body: {
        error: { message: expect.stringContaining('data.colour has changed') },
      },
    });
  });

  it('resolves once Git and the cluster agree, and does not cover the drift when it returns', async () => {
    const { name, request } = await drifted();
    const { id } = (await request()).body;
    await act('team-lead', id, 'approve');
    await world.setData(name, { colour: 'red' });
    await portal.until(name, { sync: 'Synced' });
    expect(await stateOf(id)).toBe('resolved');
    expect((await steps(name)).at(-1)).toEqual(['exception.resolved', null]);
    await world.setData(name, { colour: 'blue' });
    await portal.until(name, { sync: 'OutOfSync' });
  });

  it('lets one of several simultaneous requests, and of several decisions, win', async () => {
    const { name, request } = await drifted();
    const requests = await Promise.all([request(), request(), request()]);
    expect(requests.map(({ status }) => status).sort()).toEqual([
      201, 409, 409,
    ]);
    const { id } = requests.find(({ status }) => status === 201).body;
    const decisions = await Promise.all([
      act('team-lead', id, 'approve'),
      act('platform-admin', id, 'reject'),
      act('sub-team-member', id, 'approve'),
    ]);
    expect(decisions.map(({ status }) => status).sort()).toEqual([
      200, 409, 409,
    ]);
    expect(await steps(name)).toHaveLength(3);
  });

  it('answers a bad request with its cause, and stores nothing', async () => {
    const { name, request } = await drifted();
    const foreign = (await drifted()).findings[0].id;
    for (const [changes, cause] of [
      [{ reason: '  ' }, 'reason: must not be empty'],
      [{ reason: 'x'.repeat(2001) }, 'at most 2000'],
      [{ reason: 'a\0b' }, 'NUL'],
      [{ expiresAt: 'tomorrow' }, 'RFC 3339'],
      [{ expiresAt: '2030-02-30T00:00:00Z' }, 'RFC 3339'],
      [{ expiresAt: inMs(DAY_MS).slice(0, -1) }, 'RFC 3339'],
      [{ expiresAt: inMs(-1000) }, 'in the past'],
      [
        { expiresAt: inMs(91 * DAY_MS) },
        'An exception can last at most 90 days',
      ],
      [{ findingIds: [] }, 'must name a finding'],
      [{ findingIds: [foreign] }, 'has no such finding'],
      [{ entityRef: ':/' }, 'entityRef: must be an entity ref'],
    ]) {
      expect(await request(changes)).toMatchObject({
        status: 400,
        body: { error: { message: expect.stringContaining(cause) } },
      });
    }
    expect(
      (await portal.call('developer', 'POST', 'exceptions', '{')).status,
    ).toBe(400);
    expect((await request({ reason: 'x'.repeat(200_000) })).status).toBe(413);
    expect((await act('team-lead', 'no%00such', 'approve')).status).toBe(404);
    expect((await portal.status(name)).exceptions).toEqual([]);

    const day = inMs(2 * DAY_MS).slice(0, 10);
    expect(
      (await request({ expiresAt: `${day}T12:00:00+02:00` })).body.expiresAt,
    ).toBe(`${day}T10:00:00.000Z`);
  });

  it('pages the journal, newest first', async () => {
    const { entityRef, request } = await drifted();
    await act('team-lead', (await request()).body.id, 'approve');
    const page = async cursor =>
      (
        await portal.call(
          'outsider',
          'GET',
          `journal?entityRef=${entityRef}&limit=2${cursor}`,
        )
      ).body;
    const first = await page('');
    expect(first.items).toMatchObject([
      { type: 'exception.approved', path: ['data', 'colour'] },
      { reason: 'Incident' },
    ]);
    expect(await page(`&cursor=${first.nextCursor}`)).toEqual({
      items: [expect.objectContaining({ type: 'finding.opened' })],
    });
  });

  it('puts every route behind an identity, the policy and catalog visibility', async () => {
    const { name, entityRef, request } = await drifted();
    const { id } = (await request()).body;
    const routes = [
      [
        'drift.status.read',
        caller =>
          portal.call(caller, 'GET', `entities/component/default/${name}`),
      ],
      [
        'drift.status.read',
        caller => portal.call(caller, 'GET', `exceptions/${id}`),
      ],
      [
        'drift.journal.read',
        caller => portal.call(caller, 'GET', `journal?entityRef=${entityRef}`),
      ],
      ['drift.exception.request', caller => request({}, caller)],
      ['drift.exception.decide', caller => act(caller, id, 'approve')],
      ['drift.exception.decide', caller => act(caller, id, 'reject')],
      ['drift.exception.revoke', caller => act(caller, id, 'revoke')],
    ];
    const deny = denied =>
      portal.setPolicy(permission => ({
        result: permission.name === denied ? 'DENY' : 'ALLOW',
      }));
    for (const [permission, send] of routes) {
      expect((await send('nobody')).status).toBe(401);
      deny(permission);
      expect(await send('platform-admin')).toMatchObject({
        status: 403,
        body: { error: { message: expect.stringContaining(permission) } },
      });
      deny('catalog.entity.read');
      expect((await send('platform-admin')).status).toBe(404);
    }
    expect((await portal.call('nobody', 'GET', 'entities')).status).toBe(401);
    for (const permission of ['drift.status.read', 'catalog.entity.read']) {
      deny(permission);
      expect((await portal.call('developer', 'GET', 'entities')).body).toEqual({
        items: [],
      });
    }
    portal.setPolicy();
    expect(await stateOf(id)).toBe('pending');
  });

  it("honours a policy that uses the catalog's conditions", async () => {
    const { name } = await drifted();
    const readableBy = group => permission =>
      permission.name === 'drift.status.read'
        ? ownedBy(`group:default/${group}`)
        : { result: 'ALLOW' };
    portal.setPolicy(readableBy('storefront'));
    expect((await portal.status(name)).sync).toBe('OutOfSync');
    portal.setPolicy(readableBy('billing'));
    expect((await portal.status(name)).error.name).toBe('NotAllowedError');
  });
});
