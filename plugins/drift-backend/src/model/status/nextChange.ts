import { placeTarget } from '../environments/labels';
import { MEMORY_MS } from '../history/recurrence';
import { budgetOf } from './budgets';
import { type Clock, type StoredState, staleAt } from './entityState';

/** The next moment, in milliseconds, at which time alone may change what `deriveEntityState` gives. */
export function nextChangeOf(stored: StoredState, clock: Clock): number {
  const after = (time: string, delayMs: number) => Date.parse(time) + delayMs;
  const now = Date.parse(clock.now);
  return [
    ...stored.exceptions.map(({ expiresAt }) => after(expiresAt, 0)),
    ...stored.recurrences.map(({ lastAt }) => after(lastAt, MEMORY_MS)),
    ...stored.targets.flatMap(target =>
      target.checkedAt ? staleAt(target, clock) : [],
    ),
    ...stored.targets.flatMap(target => {
      const placed = placeTarget(clock.environments ?? [], target);
      const budgetMs = budgetOf(clock.budgets, placed);
      return stored.findings.map(({ firstSeenAt }) =>
        after(firstSeenAt, budgetMs),
      );
    }),
  ].reduce(
    (next, time) => (time >= now ? Math.min(next, time) : next),
    Infinity,
  );
}
