import type {
  Difference,
  FollowUpNote,
  Recurrence,
} from 'backstage-plugin-drift-common';
import { DAY_MS, MINUTE_MS, shift } from '../../util/durations';
import type { HashedFinding } from '../finding';
import { mayBePerson } from './writers';

/** What is remembered of a finding, also after it has resolved. */
export interface StoredRecurrence extends Recurrence {
  entityRef: string;
  /** With its latest values. */
  finding: HashedFinding;
  /** Its latest openings and changes. */
  recent: Array<{ at: string; liveHash: string }>;
  /** Set during a fight, whose repeats are counted and not journalled. */
  fight?: { journalledAt: string; unjournalled: number };
  note?: FollowUpNote;
}

export const MEMORY_MS = 7 * DAY_MS;

export const FIGHT_WINDOW_MS = 10 * MINUTE_MS;

const RECURRING_FROM = 3;

/** So many values of one field within the window make a fight. A person is never in one. */
export function repeatsBeforeDamping({ manager }: Difference): number {
  if (mayBePerson(manager)) return Infinity;
  // A removal records no writer, so only its pace tells a machine.
  return manager ? 5 : 20;
}

export function recurrenceOf(
  memory: StoredRecurrence | undefined,
  now: string,
): Recurrence | undefined {
  if (!memory || memory.count < RECURRING_FROM) return undefined;
  const { count, since, lastAt, writers } = memory;
  return lastAt > shift(now, -MEMORY_MS)
    ? { count, since, lastAt, writers }
    : undefined;
}
