import { deriveEntityState } from './entityState';
import { nextChangeOf } from './nextChange';

it('is when a report’s run is overdue, which may be long before its upload is', () => {
  const report = { intervalMs: 86_400_000, ranAt: '2030-01-01T01:00:00.000Z' };
  const now = '2030-01-02T00:00:00.000Z';
  const target = {
    name: 'host',
    description: { sourceType: 'ansible', report },
    checkedAt: now,
    result: { inSync: true, objectCount: 1, notCompared: [], ignored: [] },
  };
  const stored = {
    targets: [target],
    findings: [],
    exceptions: [],
    recurrences: [],
  };
  const clock = { now, staleAfterMs: 180_000, budgets: [] };
  const syncAt = time =>
    deriveEntityState(stored, { ...clock, now: new Date(time).toISOString() })
      .sync;

  const next = nextChangeOf(stored, clock);
  expect([syncAt(next), syncAt(next + 1)]).toEqual(['Synced', 'Unknown']);
});
