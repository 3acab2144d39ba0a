import { readTrend, recordTrend } from '../features/fleet/trend';
import { withoutEdits } from '../model/holds/edits';
import { idOfHold, keyOfDeployment } from '../model/holds/hold';
import { FindingJournal } from '../watch/recording/FindingJournal';
import { settleRecurrences } from '../watch/recording/settleRecurrences';
import { onEachDatabase, openDatabase } from './__testUtils__/databases';
import { readClaims } from './claims';
import { writeListing } from './entities';
import { readException } from './exceptions';
import { readFindings } from './findings';
import { readHolds } from './holds';
import { readJournal } from './journal';
import { readRedactedIds } from './redactedFindings';
import { readTargets, setActiveTargets, writeCheck } from './targets';

jest.setTimeout(60_000);

const AT = '2030-01-01T00:00:00.000Z';
const WEB = 'component:default/web';
const resource = {
  apiVersion: 'v1',
  kind: 'Secret',
  namespace: 'shop',
  name: 'web',
};
const difference = {
  type: 'changed',
  resource,
  path: ['data', 'key'],
  live: '\0"é',
};
const finding = {
  id: 'a'.repeat(24),
  target: 'production',
  liveHash: 'hash',
  difference,
};
const EXCEPTION_ID = '00000000-0000-4000-8000-000000000000';

/** As the first release stored them. */
const FIRST_RELEASE = {
  entities: { entity_ref: WEB },
  targets: {
    entity_ref: WEB,
    name: 'production',
    active: true,
    position: 0,
    description: '{"cluster":"eu"}',
  },
  findings: {
    id: finding.id,
    entity_ref: WEB,
    target: 'production',
    live_hash: 'hash',
    difference: JSON.stringify(difference),
    first_seen_at: AT,
  },
  exceptions: {
    id: EXCEPTION_ID,
    entity_ref: WEB,
    kind: 'accept-value',
    state: 'approved',
    reason: 'Incident',
    expires_at: AT,
    findings: JSON.stringify([finding]),
    requested_by: 'user:default/developer',
    requested_at: AT,
    decided_by: 'user:default/team-lead',
  },
  journal: {
    at: AT,
    type: 'finding.opened',
    entity_ref: WEB,
    details: JSON.stringify({
      findings: [{ id: finding.id, target: 'production', ...difference }],
    }),
  },
};

onEachDatabase(connect => {
  let knex;
  beforeEach(() => {
    knex = connect();
  });
  afterEach(async () => {
    await knex.migrate.rollback({}, true);
    await knex.destroy();
  });

  it('opens what the first release stored, and migrates down and up again', async () => {
    await knex.migrate.up();
    for (const [table, row] of Object.entries(FIRST_RELEASE))
      await knex(table).insert(row);
    await knex.migrate.latest();

    expect(await readFindings(knex, [WEB])).toMatchObject([
      { ...finding, changedAt: AT },
    ]);
    expect(await readException(knex, EXCEPTION_ID)).toMatchObject({
      state: 'approved',
      decidedBy: 'user:default/team-lead',
      findings: [finding],
      places: [
        {
          target: 'production',
          cluster: 'eu',
          namespace: 'shop',
          kind: 'Secret',
        },
      ],
    });
    await writeListing(knex, WEB, { owners: ['group:default/shop'] });
    const filter = { findingId: finding.id, teams: ['group:default/shop'] };
    expect((await readJournal(knex, filter, { limit: 5 })).items).toMatchObject(
      [{ at: AT, resource, findings: [difference] }],
    );
    expect(await knex('outbox')).toEqual([]);

    await knex.migrate.rollback();
    expect(await knex('journal')).toMatchObject([FIRST_RELEASE.journal]);
    expect(await knex('exceptions')).toMatchObject([FIRST_RELEASE.exceptions]);
    await knex.migrate.rollback({}, true);
    expect(await knex.schema.hasTable('journal')).toBe(false);
    await knex.migrate.latest();
    expect(await knex('journal')).toEqual([]);
  });

  it('tells apart what the last release called revoked and expired, and a renewal of a changed value', async () => {
    while (!(await knex.schema.hasTable('holds'))) await knex.migrate.up();
    await knex('entities').insert({
      entity_ref: WEB,
      listing: '{"owners":["group:default/shop"]}',
    });
    const idOf = index => EXCEPTION_ID.replace(/.$/, index);
    const undecided = { decided_by: null };
    const stored = [
      ['revoked', {}],
      ['revoked', undecided],
      ['revoked', { ...undecided, details: '{"breakGlass":true}' }],
      ['expired', {}],
      ['expired', undecided],
    ];
    const insert = (index, state, columns) =>
      knex('exceptions').insert({
        ...FIRST_RELEASE.exceptions,
        id: idOf(index),
        state,
        details: '{}',
        ...columns,
      });
    for (const [index, [state, columns]] of stored.entries()) {
      await insert(index, state, columns);
      await knex('journal').insert({
        ...FIRST_RELEASE.journal,
        type: `exception.${state}`,
        details: JSON.stringify({ findings: [], exceptionId: idOf(index) }),
      });
    }
    const renewal = (index, old, liveHash) =>
      insert(index, 'pending', {
        ...undecided,
        details: JSON.stringify({ renews: idOf(old) }),
        findings: JSON.stringify([{ ...finding, liveHash }]),
      });
    await renewal(5, 3, 'hash');
    await renewal(6, 3, 'another');
    await renewal(7, 0, 'hash');
    const words = async () => ({
      states: await knex('exceptions')
        .whereNot({ state: 'pending' })
        .orderBy('id')
        .pluck('state'),
      entries: (await knex('journal').orderBy('id').pluck('type')).map(
        type => type.split('.')[1],
      ),
    });
    const before = await words();

    await knex.migrate.latest();
    const states = ['revoked', 'withdrawn', 'revoked', 'expired', 'lapsed'];
    expect(await words()).toEqual({ states, entries: states });
    const requests = await Promise.all(
      [5, 6, 7].map(index => readException(knex, idOf(index))),
    );
    expect(requests.map(({ renews }) => renews)).toEqual([
      idOf(3),
      undefined,
      undefined,
    ]);
    expect(requests[1]).toMatchObject({
      owners: ['group:default/shop'],
      previous: { id: idOf(3), reason: 'Incident', findings: [difference] },
    });
    await knex.migrate.rollback();
    expect(await words()).toEqual(before);
  });

  it('remembers the findings that an earlier release redacted', async () => {
    while (!(await knex.schema.hasTable('pull_requests')))
      await knex.migrate.up();
    await knex('entities').insert(FIRST_RELEASE.entities);
    await knex('targets').insert(FIRST_RELEASE.targets);
    await knex('findings').insert([
      { ...FIRST_RELEASE.findings, redacted: true },
      { ...FIRST_RELEASE.findings, id: 'b'.repeat(24), redacted: false },
    ]);
    const database = await openDatabase(knex);
    expect([...(await database.change(WEB, readRedactedIds))]).toEqual([
      finding.id,
    ]);
  });

  it('counts what the last release has read as confirmed claims', async () => {
    while (!(await knex.schema.hasTable('redacted_findings')))
      await knex.migrate.up();
    const owner = 'group:default/shop';
    await knex('entities').insert({ ...FIRST_RELEASE.entities, owner });
    const target = (name, namespace, columns) =>
      knex('targets').insert({
        ...FIRST_RELEASE.targets,
        name,
        description: JSON.stringify({ cluster: 'eu', namespace }),
        ...columns,
      });
    const objects = [
      { ...resource, namespace: 'jobs' },
      { kind: 'ClusterRole', name: 'web' },
    ];
    await target('production', 'unused', {
      result: JSON.stringify({ inventory: { cluster: 'eu', objects } }),
    });
    await target('unread', 'staging', { problem: '{"type":"source"}' });
    await target('refused', 'people', { problem: '{"type":"scope"}' });
    await knex('findings').insert(FIRST_RELEASE.findings);

    await knex.migrate.latest();
    const claims = await readClaims(knex);
    expect(claims.map(({ namespace }) => namespace).sort()).toEqual([
      '',
      'jobs',
      'shop',
      'staging',
    ]);
    for (const claim of claims)
      expect(claim).toMatchObject({
        entityRef: WEB,
        owner,
        cluster: 'eu',
        state: 'confirmed',
      });
  });

  it.each([
    [
      'Application',
      { syncPolicy: {} },
      { prune: true },
      { syncPolicy: { automated: { prune: true } } },
    ],
    ['Kustomization', { suspend: true }, null, {}],
  ])(
    'can release the pause of an %s that the last release pushed',
    async (kind, paused, value, restored) => {
      while (!(await knex.schema.hasTable('redacted_findings')))
        await knex.migrate.up();
      const type = { apiVersion: 'example.com/v1', kind };
      const pause = {
        address: { ...type, cluster: 'eu', namespace: 'ops', name: 'web' },
        entityRef: WEB,
        target: 'production',
        exceptionId: EXCEPTION_ID,
        namespaces: ['shop'],
        holds: true,
        original: { uid: 'uid', value },
      };
      const deployer = keyOfDeployment(pause.address);
      await knex('pushed_pauses').insert({
        deployer,
        details: JSON.stringify(pause),
      });

      await knex.migrate.latest();
      const [hold] = await readHolds(knex, [WEB]);
      expect(await knex('holds').pluck('id')).toEqual([idOfHold(hold)]);
      expect(hold).toMatchObject({
        namespaces: ['shop'],
        held: { reach: 'deployment' },
      });
      const metadata = { namespace: 'ops', name: 'web', uid: 'uid' };
      expect(
        withoutEdits({ ...type, metadata, spec: paused }, hold.edits).spec,
      ).toEqual(restored);

      await knex.migrate.rollback();
      expect(JSON.parse((await knex('pushed_pauses').first()).details)).toEqual(
        pause,
      );
    },
  );

  it('takes a target that returns to the catalog as unchecked, and keeps its last result', async () => {
    const database = await openDatabase(knex);
    const listed = [{ name: 'production', description: { cluster: 'eu' } }];
    const list = async targets => {
      await database.change(WEB, change => setActiveTargets(change, targets));
      return readTargets(knex, [WEB]);
    };
    const result = { inSync: true, deployedRevision: 'abc' };
    await list(listed);
    await database.change(WEB, change =>
      writeCheck(change, 'production', { result }),
    );
    expect(await list(listed)).toMatchObject([
      { checkedAt: expect.any(String), result },
    ]);
    expect(await list([])).toEqual([]);
    expect(await list(listed)).toMatchObject([
      { checkedAt: undefined, result },
    ]);
  });

  it('pages through the entries of a person and a team, each once, however they match', async () => {
    await knex.migrate.latest();
    const [shop, lead] = ['group:default/shop', 'user:default/team-lead'];
    await knex('entities').insert(FIRST_RELEASE.entities);
    await writeListing(knex, WEB, { owners: [shop] });
    const wanted = [];
    for (const owner of [shop, null, 'group:default/former'])
      for (const actor of [lead, null])
        for (const person of [lead, 'user:default/developer']) {
          const [{ id }] = await knex('journal')
            .insert({ ...FIRST_RELEASE.journal, owner, actor })
            .returning('id');
          await knex('attributions').insert({
            entry_id: id,
            person,
            actor: '{}',
          });
          if (
            owner !== 'group:default/former' &&
            [actor, person].includes(lead)
          )
            wanted.unshift(String(id));
        }

    const filter = { teams: [shop], people: [lead], findingId: finding.id };
    const pages = [];
    let cursor;
    do {
      const page = await readJournal(knex, filter, { cursor, limit: 2 });
      pages.push(page.items.map(({ id }) => id));
      cursor = page.nextCursor;
    } while (cursor);
    expect(pages).toEqual([0, 2, 4].map(at => wanted.slice(at, at + 2)));
  });

  it("keeps a day's last sample, and leaves out the days without one", async () => {
    await knex.migrate.latest();
    const web = count => ({
      entityRef: WEB,
      targets: [{ name: 'production', sync: 'OutOfSync' }],
      findings: Array(count).fill({ target: 'production', type: 'changed' }),
    });
    await recordTrend(knex, [web(1)]);
    await recordTrend(knex, [
      web(2),
      { ...web(7), entityRef: 'component:default/hidden' },
    ]);
    const day = new Date(Date.now() - 3 * 86_400_000)
      .toISOString()
      .slice(0, 10);
    await knex('trend').update({ day });
    expect(await readTrend(knex, [web(5)])).toMatchObject([
      { day, open: 2 },
      { open: 5 },
    ]);
  });

  it('closes a fight that has gone quiet with its count and its end', async () => {
    const database = await openDatabase(knex);
    const now = new Date(Date.now() - 3_600_000).toISOString();
    const tuned = {
      ...finding,
      difference: { ...difference, manager: 'tuner' },
    };
    await database.change(WEB, async change => {
      const journal = await FindingJournal.open({ ...change, now });
      for (let round = 0; round < 7; round++) {
        await journal.appeared(
          { type: 'finding.opened', findings: [tuned] },
          { counts: true },
        );
        await journal.resolved(
          {
            type: 'finding.resolved',
            findings: [tuned],
          },
          { isChange: true },
        );
      }
    });
    await settleRecurrences(database);
    await settleRecurrences(database);
    expect((await readJournal(knex, {}, { limit: 3 })).items).toMatchObject([
      { type: 'finding.resolved', comment: 'It has stopped returning' },
      { type: 'finding.recurring', recurrence: { count: 7 } },
      { type: 'finding.recurring', recurrence: { count: 5 } },
    ]);
  });
});
