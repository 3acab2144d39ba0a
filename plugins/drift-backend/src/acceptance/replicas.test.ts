import { waitFor } from 'drift-testbed';
import { startInstallation } from '../__testUtils__/installation';
import { HOUR_MS, inMs } from '../__testUtils__/requests';
import { manifests } from '../__testUtils__/world';

jest.setTimeout(300_000);

const SERVICES = { web: 'main', worker: 'main', shop: 'second' };
let installation;
let replicas;

const typesOf = async (replica, name) =>
  (await replica.journal(name)).map(({ type }) => type);

/** The replica that watches `main`, then the other. */
function sharedOut() {
  const holdersOf = name =>
    replicas.filter(replica => replica.leases()?.includes(`cluster ${name}`));
  return waitFor(
    () => {
      const holders = [...holdersOf('main'), ...holdersOf('second')];
      if (holders.length !== 2 || holders[0] === holders[1])
        throw new Error(
          `Not shared out: ${replicas.map(replica => replica.leases()).join('; ')}`,
        );
      return holders;
    },
    { timeoutMs: 60_000 },
  );
}

const request = (replica, name, { id }, expiresAt = inMs(HOUR_MS)) =>
  replica.call('exceptions', {
    entityRef: `component:default/${name}`,
    findingIds: [id],
    reason: 'Incident',
    expiresAt,
  });

beforeAll(async () => {
  const selfHeal = {
    delay: { seconds: 1 },
    rules: [{ namespaces: ['worker'], mode: 'heal' }],
  };
  installation = await startInstallation(SERVICES, {
    replicas: 2,
    drift: { selfHeal, scanInterval: { seconds: 15 } },
  });
  replicas = [
    await installation.startReplica(0),
    await installation.startReplica(1),
  ];
  await sharedOut();
  for (const name of Object.keys(SERVICES))
    await replicas[0].until(name, { sync: 'Synced' });
});

afterAll(() => installation?.stop());

it('answers on either replica, and notifies, heals and expires once', async () => {
  const [watcher, other] = await sharedOut();
  // A heal waits while another counts the total budget.
  await installation.knex.transaction(async tx => {
    await tx.raw("select pg_advisory_xact_lock(hashtext('drift heal budget'))");
    await installation.paint('worker', 'blue');
    await waitFor(async () =>
      expect(
        await tx('pg_locks').where({ locktype: 'advisory', granted: false }),
      ).not.toEqual([]),
    );
  });
  await installation.paint('shop', 'blue');
  const { findings } = await watcher.until('shop', { sync: 'OutOfSync' });
  const told = (topic, caller) =>
    waitFor(async () => {
      const all = await other.notifications(caller);
      const own = all.filter(message => message.topic === topic);
      expect(own).not.toEqual([]);
      return own.map(({ description }) => description).join('\n');
    });
  await waitFor(async () =>
    expect(await told('changed')).toContain('shop/shop'),
  );

  const { body } = await request(other, 'shop', findings[0], inMs(8000));
  const approvals = await Promise.all(
    replicas.map(replica =>
      replica.call(`exceptions/${body.id}/approve`, {}, 'team-lead'),
    ),
  );
  expect(approvals.map(({ status }) => status).sort()).toEqual([200, 409]);
  await other.until('shop', { exceptions: [{ state: 'expired' }] });
  await installation.paint('shop', 'red');
  await other.until('shop', { sync: 'Synced' });

  expect(await typesOf(other, 'shop')).toEqual([
    'finding.opened',
    'exception.requested',
    'exception.approved',
    'exception.expired',
    'finding.resolved',
  ]);
  expect((await typesOf(other, 'worker')).sort()).toEqual([
    'finding.opened',
    'finding.resolved',
    'write.healed',
  ]);
  expect((await told('changed')).match(/shop\/shop/g)).toHaveLength(1);
});

it('reverts, and passes a refresh on, from the replica that does not watch', async () => {
  const [, other] = await sharedOut();
  await installation.paint('web', 'green');
  const { findings } = await other.until('web', { sync: 'OutOfSync' });
  expect(
    (await other.call(`findings/${findings[0].id}/revert`, {})).status,
  ).toBe(200);
  await other.until('web', { sync: 'Synced' });

  await other.call('entities/component/default/web/refresh', {});
  expect(await installation.knex('rechecks').pluck('request')).toEqual([
    '{"entityRef":"component:default/web"}',
  ]);
});

it('lets a frozen replica do no harm when it wakes', async () => {
  const [watcher, other] = await sharedOut();
  const { knex, placeOf } = installation;
  const before = (await other.journal('web')).length;
  const resize = size =>
    placeOf('shop').kubectl(
      `patch configmap shop -p {"data":{"size":"${size}"}}`,
    );
  const toldOfSize = async () =>
    JSON.stringify(await other.notifications()).match(/data\.size/g);
  // It freezes in the transaction that takes this edit's entry from the outbox.
  expect(watcher.leases()).toContain('chores');
  const lock = await knex.transaction();
  await lock.raw('lock table deliveries in share mode');
  await resize('large');
  await waitFor(async () =>
    expect(
      await knex('pg_stat_activity')
        .where({ wait_event_type: 'Lock' })
        .whereLike('query', 'insert into "deliveries"%'),
    ).not.toEqual([]),
  );
  watcher.daemon.signal('SIGSTOP');
  try {
    await lock.rollback();
    // Its watch receives both edits, and it will read them when it wakes.
    await installation.paint('web', 'blue');
    await other.until('web', { findings: [{ live: 'blue' }] });
    await installation.paint('web', 'red');
    await other.until('web', { sync: 'Synced' });
    await waitFor(async () => expect(await toldOfSize()).toHaveLength(1));
  } finally {
    watcher.daemon.signal('SIGCONT');
  }
  await waitFor(() => expect(other.leases()).not.toMatch(/main.*second/));
  await sharedOut();
  await installation.paint('web', 'black');
  await watcher.until('web', { findings: [{ live: 'black' }] });
  expect((await other.journal('web')).slice(before)).toMatchObject([
    { type: 'finding.opened', findings: [{ live: 'blue' }] },
    { type: 'finding.resolved' },
    { type: 'finding.opened', findings: [{ live: 'black' }] },
  ]);
  expect(await toldOfSize()).toHaveLength(1);
  await resize('small');
  await other.until('shop', { sync: 'Synced' });
});

it('goes on after kill -9 in the middle of a scan, an approval and a revert', async () => {
  const { knex, proxies, world } = installation;
  const [watcher, other] = await sharedOut();
  await installation.paint('shop', 'blue');
  const [[black], [blue]] = [
    (await other.until('web', { findingCount: 1 })).findings,
    (await other.until('shop', { findingCount: 1 })).findings,
  ];
  const { body: exception } = await request(other, 'shop', blue);
  const before = (await other.journal('web')).length;
  const unanswered = (...call) => void watcher.call(...call).catch(() => {});

  proxies.main.swallows = ({ method, url }) =>
    method === 'PATCH' && !url.includes('dryRun');
  unanswered(`findings/${black.id}/revert`, {});
  await other.until('web', { sync: 'Synced' });
  // The approval and the scan have changed their rows, and wait to write their journal entries.
  const lock = await knex.transaction();
  await lock.raw('lock table journal in share mode');
  unanswered(`exceptions/${exception.id}/approve`, {}, 'team-lead');
  await world.repository.commit({
    'web/k8s/app.yaml': manifests('web', 'app:2.0'),
  });
  await waitFor(
    async () => {
      const waiting = await knex('pg_locks').where({
        granted: false,
        locktype: 'relation',
      });
      expect(waiting).toHaveLength(2);
    },
    { timeoutMs: 60_000 },
  );
  watcher.daemon.signal('SIGKILL');
  await watcher.daemon.ended;
  proxies.main.swallows = undefined;
  await lock.rollback();
  // As it would have left them, had its catalog just been empty.
  await knex('targets')
    .where({ entity_ref: 'component:default/worker' })
    .update({ active: false });

  await waitFor(() => expect(other.leases()).toMatch(/main.*second/), {
    timeoutMs: 30_000,
  });
  await other.until('worker', { sync: 'Synced' });
  await other.until('web', {
    findings: [{ desired: 'app:2.0', cause: 'git-change' }],
  });
  expect((await other.call(`exceptions/${exception.id}`)).body.state).toBe(
    'pending',
  );
  await other.call(`exceptions/${exception.id}/approve`, {}, 'team-lead');
  const steps = (await other.journal('shop')).filter(
    entry => entry.exceptionId === exception.id,
  );
  expect(steps).toMatchObject([
    { type: 'exception.requested' },
    { type: 'exception.approved' },
  ]);

  // An open write is looked into after two minutes.
  await knex('writes')
    .where({ state: 'started' })
    .update({ at: inMs(-HOUR_MS) });
  await waitFor(async () =>
    expect((await other.journal('web')).slice(before)).toMatchObject([
      { type: 'finding.resolved' },
      { type: 'finding.opened' },
      { type: 'write.reverted', actor: 'user:default/developer' },
    ]),
  );
});
