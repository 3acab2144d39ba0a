import { deriveEntityState } from './entityState';
import { nextChangeOf } from './nextChange';

const clock = {
  now: '2030-01-01T12:00:00.000Z',
  staleAfterMs: 180_000,
  budgets: [],
};
const JUST_NOW = '2030-01-01T11:59:00.000Z';

const target = (name, changes = {}, health = 'Healthy') => ({
  name,
  description: {},
  checkedAt: JUST_NOW,
  resultAt: JUST_NOW,
  result: { inSync: false, health },
  ...changes,
});
const finding = name => ({
  id: name,
  target: name,
  liveHash: 'hash',
  difference: { type: 'changed', resource: {}, path: ['a'] },
});
const exception = (name, expiresAt = '2030-01-02T00:00:00.000Z') => ({
  id: 'e',
  kind: 'accept-value',
  state: 'approved',
  expiresAt,
  findings: [finding(name)],
});
const derive = (targets, findings = [], exceptions = []) =>
  deriveEntityState({ targets, findings, exceptions, recurrences: [] }, clock);
const failed = { problem: { type: 'cluster', message: 'Down' } };

it('takes the first of OutOfSync, Unknown, Excepted and Synced', () => {
  const targets = [
    target('synced'),
    target('excepted'),
    target('failed', failed),
    target('drifted'),
  ];
  const syncOfFirst = count =>
    derive(
      targets.slice(0, count),
      [finding('excepted'), finding('drifted')],
      [exception('excepted')],
    ).sync;
  expect([1, 2, 3, 4].map(syncOfFirst)).toEqual([
    'Synced',
    'Excepted',
    'Unknown',
    'OutOfSync',
  ]);
});

it('ranks the health of a failed target below Degraded and above Progressing', () => {
  expect(
    derive([target('a', failed), target('b', {}, 'Degraded')]).health,
  ).toBe('Degraded');
  expect(
    derive([target('a', failed), target('b', {}, 'Progressing')]).health,
  ).toBe('Unknown');
});

it('never shows an old result as current', () => {
  const checkedAt = '2030-01-01T11:56:59.000Z';
  expect(
    derive([target('old', { checkedAt, resultAt: checkedAt })]),
  ).toMatchObject({
    sync: 'Unknown',
    health: 'Unknown',
    targets: [
      {
        problem: { type: 'stale' },
        lastGood: { sync: 'Synced', health: 'Healthy', checkedAt },
      },
    ],
  });
});

it('is Unknown before the first check', () => {
  expect(derive([{ name: 'new', description: {} }])).toMatchObject({
    sync: 'Unknown',
    targets: [{ problem: { type: 'pending' } }],
  });
});

it('drops an exception at its end even if nothing has marked it', () => {
  expect(
    derive([target('a')], [finding('a')], [exception('a', clock.now)]).sync,
  ).toBe('OutOfSync');
});

it('names each moment at which time alone changes the state', () => {
  const HOUR = 3_600_000;
  const description = { report: { intervalMs: 300 * HOUR } };
  const stored = {
    targets: [target('polled'), target('reported', { description })],
    findings: [{ ...finding('reported'), firstSeenAt: JUST_NOW }],
    exceptions: [exception('reported', '2030-01-01T15:00:00.000Z')],
    recurrences: [{ finding: finding('reported'), count: 3, lastAt: JUST_NOW }],
  };
  const at = time => ({ ...clock, now: new Date(time).toISOString() });
  const stateAt = time => deriveEntityState(stored, at(time));
  let now = Date.parse(clock.now);
  const states = new Set([JSON.stringify(stateAt(now))]);
  let next = nextChangeOf(stored, at(now));
  while (next < Infinity) {
    expect(stateAt(next - 1)).toEqual(stateAt(now));
    now = next + 1;
    states.add(JSON.stringify(stateAt(now)));
    next = nextChangeOf(stored, at(now));
  }
  expect(stateAt(now + 10_000 * HOUR)).toEqual(stateAt(now));
  // Stale, expired, over budget, forgotten, and no report.
  expect(states.size).toBe(6);
});
