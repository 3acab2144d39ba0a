import type {
  Actor,
  Difference,
  JournalEntry,
} from 'backstage-plugin-drift-common';
import type { Write } from '../../model/auditedWrite';
import { hasAuthor } from '../../model/history/entries';
import { shift } from '../../util/durations';

/** How far the clocks of the API server and the backend may be apart. */
export const CLOCK_SKEW_MS = 5000;
// A write this shortly before a check may not have reached it through the watch.
const WATCH_LAG_MS = 2000;
// A working watch notices a write well within this.
const PROMPT_MS = 10_000;
const MOST_OTHERS = 5;

const DOUBTS = {
  several: 'More than one user wrote to the object around that time.',
  older: 'The difference was already there at the first check.',
  late: 'The difference was noticed some time after this write.',
  clocks:
    'The write is dated just after the difference was noticed; the clocks may differ.',
};

interface Match {
  /** Oldest first. */
  suspects: Write[];
  doubt?: keyof typeof DOUBTS;
}

/**
 * The actor of each entry that has one, by entry id. The entries are those of one object in one
 * target, and both lists are oldest first.
 */
export function matchWrites(
  entries: JournalEntry[],
  writes: Write[],
): Map<string, Actor> {
  const actors = new Map<string, Actor>();
  const explained: Array<{ entry: JournalEntry; write: Write }> = [];
  for (const entry of entries.filter(hasAuthor)) {
    // A check that saw one effect of a write saw all of them, and those of each write before it.
    const seenUpTo = explained
      .filter(
        earlier =>
          earlier.entry.at < entry.at ||
          earlier.entry.findings[0].id === entry.findings[0].id,
      )
      .reduce((last, { write }) => (write.at > last ? write.at : last), '');
    const unseen = writes.filter(
      ({ at, startedAt }) =>
        at > seenUpTo && startedAt <= shift(entry.at, CLOCK_SKEW_MS),
    );
    const match =
      findMatch(
        entry,
        unseen.filter(({ startedAt }) => startedAt <= entry.at),
      ) ?? withDoubt(findMatch(entry, unseen), 'clocks');
    if (!match) continue;
    actors.set(entry.id, toActor(match));
    if (match.doubt !== 'clocks')
      explained.push({ entry, write: match.suspects[0] });
  }
  return actors;
}

function withDoubt(match: Match | undefined, doubt: Match['doubt']) {
  return match && { ...match, doubt };
}

function findMatch(entry: JournalEntry, writes: Write[]): Match | undefined {
  const [finding] = entry.findings;
  const isDeleted = entry.resolution === 'deleted';
  if (finding.path.length && !isDeleted) return matchField(entry, writes);
  const isGone =
    isDeleted ||
    (finding.type === 'missing') !== (entry.type === 'finding.resolved');
  const effect = isGone ? 'delete' : 'create';
  const reset = writes
    .map(write => write.effect)
    .lastIndexOf(isGone ? 'create' : 'delete');
  const suspects = writes
    .slice(reset + 1)
    .filter(write => write.effect === effect);
  return suspects.length ? { suspects } : undefined;
}

function matchField(entry: JournalEntry, writes: Write[]): Match | undefined {
  const [finding] = entry.findings;
  const { manager, writtenAt }: Partial<Difference> =
    entry.type === 'finding.resolved' ? { manager: entry.resolvedBy } : finding;
  const { previousCheckAt } = entry;
  const from = previousCheckAt ? shift(previousCheckAt, -WATCH_LAG_MS) : '';
  const suspects = writes.filter(
    write =>
      write.at >= from &&
      canReach(write, finding) &&
      (!manager || (write.manager ?? manager) === manager) &&
      // A manager's time is cut to the second.
      (!writtenAt || write.startedAt < shift(writtenAt, 1000)),
  );
  const last = suspects.at(-1);
  // The event of the manager's last write has not arrived.
  if (!last || (writtenAt && last.at < shift(writtenAt, 0))) return undefined;
  if (!previousCheckAt) {
    const hasWholeLife = writes.some(({ effect }) => effect === 'create');
    // Without a manager, the cluster may simply never have had what Git declares.
    return { suspects, doubt: hasWholeLife && manager ? undefined : 'older' };
  }
  const isLate = !writtenAt && last.at < shift(entry.at, -PROMPT_MS);
  return { suspects, doubt: isLate ? 'late' : undefined };
}

function canReach(
  { effect, subresource, group }: Write,
  { field, live }: Difference,
): boolean {
  if (effect === 'delete') return false;
  if (subresource !== 'scale') return true;
  // A custom resource chooses the field that `scale` writes.
  const isCustom = group.includes('.');
  return field === 'spec.replicas' || (isCustom && typeof live === 'number');
}

function toActor({ suspects, doubt }: Match): Actor {
  const { username, impersonatedUser, client, at } = suspects.at(-1)!;
  const others = [...new Set(suspects.map(write => write.username))].filter(
    other => other !== username,
  );
  const reason = others.length ? 'several' : doubt;
  return {
    username,
    impersonatedUser,
    client,
    at,
    uncertain: reason && {
      reason: DOUBTS[reason],
      others: others.slice(0, MOST_OTHERS),
    },
  };
}
