import { run } from 'drift-testbed';
import { resolve } from 'node:path';
import { GAUGES } from './gauges';
import { Series } from './Series';

const now = Date.UTC(2030, 0, 1);
const ago = seconds => new Date(now - seconds * 1000).toISOString();

const finding = (age, more = {}) => ({
  target: 'production',
  type: 'changed',
  cause: 'live-edit',
  firstSeenAt: ago(age),
  ...more,
});
const member = (entityRef, target, findings = []) => ({
  entityRef,
  owners: ['billing'],
  targets: [
    { name: 'production', cluster: 'main', checkedAt: ago(5), ...target },
  ],
  findings,
});

const snapshot = {
  now,
  members: [
    member('payments', { sync: 'OutOfSync', overBudget: {} }, [
      finding(100),
      finding(50),
      finding(900, { exceptionId: 'one' }),
      finding(800, { type: 'unmanaged' }),
    ]),
    member('invoices', { sync: 'Synced', checkedAt: ago(20) }),
    member('ledger', {
      sync: 'Unknown',
      cluster: 'edge',
      problem: { type: 'cluster' },
      lastGood: { checkedAt: ago(700) },
    }),
    member('warehouse', {
      sync: 'Unknown',
      cluster: undefined,
      report: {},
      problem: { type: 'stale' },
    }),
  ],
  exceptions: [{ entityRef: 'payments', kind: 'pause', state: 'approved' }],
};

const seriesOf = name => new Series(GAUGES.find(gauge => gauge.name === name));
const printed = samples =>
  samples.map(({ labels, value }) =>
    [...Object.values(labels), value].join(' '),
  );

it.each([
  [
    'drift.findings',
    [
      'billing changed live-edit false 2',
      'billing changed live-edit true 1',
      'billing unmanaged live-edit false 1',
    ],
  ],
  ['drift.oldest_finding.age_seconds', ['billing 100']],
  [
    'drift.targets.over_budget',
    ['billing main 1', 'billing edge 0', 'billing none 0'],
  ],
  ['drift.targets.stale', ['main 0', 'edge 0', 'none 1']],
  ['drift.cluster.staleness_seconds', ['main 5', 'edge 700']],
  ['drift.exceptions', ['billing pause approved 1']],
])('reads %s', (name, expected) => {
  expect(printed(seriesOf(name).read(snapshot))).toEqual(expected);
});

it('reads zero for a series that has ended', () => {
  const series = seriesOf('drift.exceptions');
  series.read(snapshot);
  expect(printed(series.read({ ...snapshot, exceptions: [] }))).toEqual([
    'billing pause approved 0',
  ]);
});

it('ships alert rules that pass their tests in promtool', async () => {
  const tests = resolve(
    __dirname,
    '../../../../../deploy/prometheus-rules.test.yaml',
  );
  expect(await run('promtool', ['test', 'rules', tests])).toContain('SUCCESS');
}, 30_000);
