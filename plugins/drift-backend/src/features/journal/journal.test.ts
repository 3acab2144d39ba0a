import { parse } from 'csv-parse/sync';
import { startPostgres, waitFor } from 'drift-testbed';
import { component, startPortal } from '../../__testUtils__/portal';
import {
  DAY_MS,
  databaseConfig,
  inMs,
  report,
} from '../../__testUtils__/requests';

jest.setTimeout(120_000);

let postgres;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres?.stop());

describe.each(['sqlite', 'postgres'])('the journal on %s', database => {
  let portal;
  const config = drift => ({ ...databaseConfig(database, postgres), drift });
  const entities = [
    ...['web', 'leaky', 'retired', 'leaving', 'sheet'].map(name =>
      component(name),
    ),
    component('cart', {}, 'checkout'),
    component('ledger', {}, 'billing'),
  ];
  const start = async drift => {
    portal = await startPortal(config(drift), { entities });
    for (const { metadata } of entities)
      await portal.until(metadata.name, { owner: expect.any(String) });
  };

  beforeAll(() => start({ auditors: ['audit'] }));
  afterEach(() => portal.setPolicy());
  afterAll(() => portal?.stop());

  const get = (query, caller = 'auditor') =>
    portal.call(caller, 'GET', `journal${query}`);
  const found = async (query, caller?) =>
    (await get(query, caller)).body.items.map(
      ({ entityRef, type }) => `${entityRef.split('/')[1]} ${type}`,
    );
  const except = async (name, findings, reason) =>
    (
      await portal.call('developer', 'POST', 'exceptions', {
        entityRef: name,
        findingIds: findings.map(({ id }) => id),
        reason,
        expiresAt: inMs(DAY_MS),
      })
    ).body;

  it('filters by entity, team, person, type and date', async () => {
    await except('web', await report(portal, 'web', { port: 1 }), 'Needed');
    const between = inMs(1);
    await report(portal, 'cart', { port: 1 });
    await report(portal, 'ledger', { port: 1 });
    const today = between.slice(0, 10);
    const [request, web, cart, ledger] = [
      'web exception.requested',
      'web finding.opened',
      'cart finding.opened',
      'ledger finding.opened',
    ];

    expect(await found('')).toEqual([ledger, cart, request, web]);
    expect(await found('?entityRef=web')).toEqual([request, web]);
    expect(await found('?team=storefront')).toEqual([cart, request, web]);
    expect(await found('?team=billing&team=checkout')).toEqual([ledger, cart]);
    expect(await found('?person=Developer')).toEqual([request]);
    expect(await found('?person=user:default/developer')).toEqual([request]);
    expect(await found('?type=finding.opened&team=storefront')).toEqual([
      cart,
      web,
    ]);
    expect(await found(`?from=${between}`)).toEqual([ledger, cart]);
    expect(await found(`?to=${today}&entityRef=web`)).toEqual([request, web]);
    expect(await found('?to=2020-01-01')).toEqual([]);
    expect(await found('?to=9999-12-31T23:00:00-05:00')).toHaveLength(4);
    for (const query of ['?from=2026-02-30', '?from=2026-02-02&to=2026-02-01'])
      expect(await get(query)).toMatchObject({
        status: 400,
        body: { error: { message: expect.stringContaining('from') } },
      });
  });

  it("has an entry about several findings in each one's history", async () => {
    const findings = await report(portal, 'web', { a: 1, b: 2, c: 3 });
    await except('web', findings.slice(0, 2), 'Both');
    const [opened, requested] = [
      'web finding.opened',
      'web exception.requested',
    ];
    expect(
      await Promise.all(findings.map(({ id }) => found(`?findingId=${id}`))),
    ).toEqual([[requested, opened], [requested, opened], [opened]]);
    expect(await found('?findingId=%25')).toEqual([]);
  });

  it('exports more than a page, with all text kept as text', async () => {
    const texts = [
      '=cmd|calc',
      '+1',
      '-2',
      '@SUM(A1)',
      ' =1',
      '007',
      '1/2',
      '1e5',
      'TRUE',
    ];
    const plain = 'a;b,"c"\nd é😀';
    const many = Array.from({ length: 600 }, (_, index) => `value ${index}`);
    const findings = await report(portal, 'sheet', {
      ...[...texts, plain, ...many],
    });
    await except(
      'sheet',
      findings.slice(0, 2),
      '=HYPERLINK("https://example.com")',
    );

    const csv = (await get('/export?format=csv&entityRef=sheet')).body;
    const rows = parse(csv, { bom: true, columns: true });
    expect(csv[0]).toBe('\ufeff');
    expect(rows).toHaveLength(612);
    expect(rows.map(({ live }) => live)).toEqual(
      expect.arrayContaining([...texts.map(text => `'${text}`), plain]),
    );
    expect(rows[0]).toMatchObject({
      type: 'exception.requested',
      actor: 'user:default/developer',
      team: 'group:default/storefront',
      reason: `'=HYPERLINK("https://example.com")`,
    });
    const { items } = (await get('/export?format=json&entityRef=sheet')).body;
    expect(items).toHaveLength(611);
    expect(items.slice(0, 100)).toEqual(
      (await get('?entityRef=sheet')).body.items,
    );
  });

  it('redacts a leaked value everywhere, for good, and journals that', async () => {
    const leak = 'p4ss"wörd-canary';
    const encoded = Buffer.from(leak).toString('base64');
    const findings = await report(portal, 'leaky', {
      motd: `login app ${leak} at db`,
      nested: { list: [encoded] },
      port: 1,
    });
    const { id } = await except('leaky', findings, `Rotating ${leak}`);
    await portal.call('team-lead', 'POST', `exceptions/${id}/approve`, {
      comment: leak,
    });
    // Backstage logs each event at debug level, and a redaction cannot reach what has been sent.
    const sent = await waitFor(() => {
      const events = portal.logs.filter(line =>
        line.includes('Event received'),
      );
      expect(events.join()).toContain('for leaky was approved');
      return events;
    });
    const redact = (value, caller = 'platform-admin') =>
      portal.call(caller, 'POST', 'journal/redactions', {
        entityRef: 'leaky',
        value,
        reason: `${value} leaked`,
      });
    expect((await redact(leak, 'team-lead')).status).toBe(403);
    expect((await redact('user:default/team-lead')).status).toBe(400);
    expect((await redact(leak)).body).toMatchObject({ entries: 4 });
    expect((await portal.status('leaky')).sync).toBe('Excepted');

    await report(portal, 'leaky', {
      motd: `login app ${leak} at db`,
      port: 1,
    });
    await report(portal, 'leaky', {
      motd: `login app ${leak} at other`,
      port: 1,
    });
    const status = await portal.status('leaky');
    await report(portal, 'leaky', {});
    const reopened = await report(portal, 'leaky', { motd: leak, port: 2 });
    expect(reopened.map(({ live }) => live)).toEqual(['(redacted)', 2]);
    const { items } = (await get('?entityRef=leaky')).body;
    const logs = portal.logs.filter(line => !sent.includes(line));
    const everything = JSON.stringify([status, items, logs]);
    expect(everything).not.toContain('canary');
    expect(everything).not.toContain(encoded);
    expect(items).toContainEqual(
      expect.objectContaining({
        type: 'journal.redacted',
        actor: 'user:default/platform-admin',
        reason: '(redacted) leaked',
      }),
    );
    expect(items.at(-1)).toMatchObject({
      redacted: true,
      findings: [{ live: 'login app (redacted) at db' }],
    });
  });

  it('outlives the entity, for its last owner, admins and auditors', async () => {
    await report(portal, 'retired', { port: 1 });
    const hideEntities = name => ({
      result: name.name === 'catalog.entity.read' ? 'DENY' : 'ALLOW',
    });
    portal.setPolicy(hideEntities);
    expect((await get('?entityRef=retired')).status).toBe(404);
    expect(await found('')).toEqual([]);
    portal.setPolicy();

    await portal.unregister('retired');
    await waitFor(async () =>
      expect((await get('?entityRef=retired', 'outsider')).status).toBe(404),
    );
    for (const caller of ['developer', 'platform-admin', 'auditor']) {
      expect(await found('?entityRef=retired', caller)).toEqual([
        'retired finding.opened',
      ]);
      expect(await found('?limit=1', caller)).toEqual([
        'retired finding.opened',
      ]);
    }
    await waitFor(async () =>
      expect(await found('?limit=1', 'outsider')).not.toEqual([
        'retired finding.opened',
      ]),
    );
    portal.setPolicy(({ name }) => ({
      result: name === 'drift.journal.archive.read' ? 'DENY' : 'ALLOW',
    }));
    expect((await get('?entityRef=retired')).status).toBe(404);
  });

  it('keeps the entries of an entity that leaves the catalog during the request', async () => {
    await report(portal, 'leaving', { port: 1 });
    const entry = 'leaving finding.opened';
    const leave = async () => {
      portal.setPolicy();
      await portal.unregister('leaving');
      await waitFor(async () =>
        expect(await found('', 'outsider')).not.toContain(entry),
      );
    };
    portal.setPolicy(async ({ name }) => {
      if (name === 'drift.journal.archive.read') await leave();
      return { result: 'ALLOW' };
    });
    expect(await found('?limit=1')).toEqual([entry]);
    expect(await found('', 'outsider')).not.toContain(entry);
  });

  it('deletes what is past the retention, and says so to the admins', async () => {
    await portal.stop();
    await start({ journal: { retention: { seconds: 2 } } });
    await report(portal, 'web', { port: 2 });
    await waitFor(async () => {
      const { items } = (await get('', 'platform-admin')).body;
      expect([...new Set(items.map(({ type }) => type))]).toEqual([
        'journal.pruned',
      ]);
    });
    expect(await found('', 'developer')).toEqual([]);
    expect((await portal.status('web')).findings).toHaveLength(1);
  });
});
