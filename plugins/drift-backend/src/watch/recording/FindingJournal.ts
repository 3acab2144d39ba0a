import type { EntityChange } from '../../database/Database';
import { type NewEntry, appendToJournal } from '../../database/journal';
import { readRecurrences, writeRecurrence } from '../../database/recurrences';
import type { HashedFinding } from '../../model/finding';
import {
  type StoredRecurrence,
  FIGHT_WINDOW_MS,
  MEMORY_MS,
  recurrenceOf,
} from '../../model/history/recurrence';
import { HOUR_MS, shift } from '../../util/durations';

/** So many times within the window make a fight. */
const FIGHT_FROM = 5;
const MOST_RECENT = 20;
const MOST_WRITERS = 10;

/** Journals findings as they come and go, but counts the repeats of a fight instead. */
export class FindingJournal {
  static async open(change: EntityChange): Promise<FindingJournal> {
    const memories = await readRecurrences(change.tx, [change.entityRef]);
    return new FindingJournal(
      change,
      new Map(memories.map(memory => [memory.finding.id, memory])),
    );
  }

  private constructor(
    private readonly change: EntityChange,
    private readonly memories: Map<string, StoredRecurrence>,
  ) {}

  /** Records a new live value. Gives its entry's id, unless it is a repeat in a fight. */
  async appeared(entry: NewEntry): Promise<string | undefined> {
    const { now } = this.change;
    const [finding] = entry.findings;
    const { liveHash, difference } = finding;
    const before = this.recall(finding);
    const recent = before.recent.filter(
      ({ at }) => at > shift(now, -FIGHT_WINDOW_MS),
    );
    const writers = withWriter(before.writers, difference.manager);
    // A person's new value is always journalled. A controller may write a new one each time.
    const isRepeat =
      recent.length >= FIGHT_FROM - 1 &&
      writers.length === before.writers.length &&
      (difference.cause === 'controller' ||
        recent.some(seen => seen.liveHash === liveHash));
    const memory: StoredRecurrence = {
      ...before,
      finding,
      writers,
      count: before.count + 1,
      lastAt: now,
      recent: [...recent, { at: now, liveHash }].slice(-MOST_RECENT),
    };
    if (!isRepeat) {
      await this.sumUp(before);
      await this.remember({ ...memory, fight: undefined });
      const recurrence = recurrenceOf(memory, now);
      return appendToJournal(this.change, { ...entry, recurrence });
    }
    const { journalledAt = '', unjournalled = 0 } = before.fight ?? {};
    const counted = { journalledAt, unjournalled: unjournalled + 1 };
    const isDue = journalledAt < shift(now, -HOUR_MS);
    if (isDue) await this.sumUp({ ...memory, fight: counted }, entry.cluster);
    await this.remember({
      ...memory,
      fight: isDue ? { journalledAt: now, unjournalled: 0 } : counted,
    });
    return undefined;
  }

  async resolved(entry: NewEntry): Promise<void> {
    const before = this.recall(entry.findings[0]);
    const writers = withWriter(before.writers, entry.resolvedBy);
    const isRepeat =
      before.fight &&
      writers.length === before.writers.length &&
      entry.resolution !== 'adopted';
    if (isRepeat) return;
    await this.sumUp(before);
    await this.remember({ ...before, writers, fight: undefined });
    await appendToJournal(this.change, entry);
  }

  /** Closes the fights that have gone quiet, with a last word on how each stands. */
  async endFights(openIds: string[]): Promise<void> {
    const quietSince = shift(this.change.now, -FIGHT_WINDOW_MS);
    for (const memory of this.memories.values()) {
      if (!memory.fight || memory.lastAt >= quietSince) continue;
      const { finding } = memory;
      await this.sumUp(memory);
      await this.remember({ ...memory, fight: undefined });
      if (!openIds.includes(finding.id))
        await appendToJournal(this.change, {
          type: 'finding.resolved',
          findings: [finding],
          comment: 'It has stopped returning',
        });
    }
  }

  recall(finding: HashedFinding): StoredRecurrence {
    const { entityRef, now } = this.change;
    const known = this.memories.get(finding.id);
    if (known && known.lastAt > shift(now, -MEMORY_MS)) return known;
    const times = { since: now, lastAt: now, recent: [] };
    const { note } = known ?? {};
    return { entityRef, finding, count: 0, writers: [], note, ...times };
  }

  async remember(memory: StoredRecurrence): Promise<void> {
    this.memories.set(memory.finding.id, memory);
    await writeRecurrence(this.change, memory);
  }

  private async sumUp(memory: StoredRecurrence, cluster?: string) {
    if (!memory.fight?.unjournalled) return;
    await appendToJournal(this.change, {
      type: 'finding.recurring',
      findings: [memory.finding],
      cluster,
      recurrence: recurrenceOf(memory, this.change.now),
      comment: `Returns since the last entry: ${memory.fight.unjournalled}`,
    });
  }
}

function withWriter(writers: string[], writer: string | undefined): string[] {
  return !writer || writers.includes(writer) || writers.length >= MOST_WRITERS
    ? writers
    : [...writers, writer];
}
