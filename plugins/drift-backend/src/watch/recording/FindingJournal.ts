import type { EntityChange } from '../../database/Database';
import { type NewEntry, appendToJournal } from '../../database/journal';
import { readRecurrences, writeRecurrence } from '../../database/recurrences';
import type { HashedFinding } from '../../model/finding';
import {
  type StoredRecurrence,
  FIGHT_WINDOW_MS,
  MEMORY_MS,
  recurrenceOf,
  repeatsBeforeDamping,
} from '../../model/history/recurrence';
import { mayBePerson } from '../../model/history/writers';
import { DRIFT_ITSELF } from '../../model/write';
import { HOUR_MS, shift } from '../../util/durations';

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

  /** Records a change. Gives its entry's id, unless it is a repeat in a fight. `counts` is toward a recurrence. */
  async appeared(
    entry: NewEntry,
    { counts }: { counts: boolean },
  ): Promise<string | undefined> {
    const { now } = this.change;
    const [finding] = entry.findings;
    const { liveHash, difference } = finding;
    const before = this.recall(finding);
    const recent = before.recent.filter(
      ({ at }) => at > shift(now, -FIGHT_WINDOW_MS),
    );
    const writers = withWriter(before.writers, difference.manager);
    const isRepeat =
      recent.length + 1 >= repeatsBeforeDamping(difference) &&
      writers.length === before.writers.length &&
      !mayBePerson(entry.lost?.manager);
    const memory: StoredRecurrence = {
      ...before,
      finding,
      writers,
      count: before.count + Number(counts),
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

  /** Gives the entry's id, as `appeared` does. `isRetracted`: what was counted as a change was a release. */
  async resolved(
    entry: NewEntry,
    { isChange, isRetracted }: { isChange: boolean; isRetracted?: boolean },
  ): Promise<string | undefined> {
    const before = this.recall(entry.findings[0]);
    const writers = isChange
      ? withWriter(before.writers, entry.resolvedBy)
      : before.writers;
    const isRepeat =
      isChange &&
      before.fight &&
      writers.length === before.writers.length &&
      !mayBePerson(entry.resolvedBy) &&
      entry.resolution !== 'adopted' &&
      (entry.actor ?? DRIFT_ITSELF) === DRIFT_ITSELF;
    if (isRepeat) return undefined;
    await this.sumUp(before);
    const count = Math.max(before.count - (isRetracted ? 1 : 0), 0);
    await this.remember({ ...before, count, writers, fight: undefined });
    return appendToJournal(this.change, entry);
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
