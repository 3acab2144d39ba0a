import type { FollowUpNote } from 'backstage-plugin-drift-common';
import type { Database } from '../../database/Database';
import { readFindings } from '../../database/findings';
import { appendToJournal } from '../../database/journal';
import { readRecurrences } from '../../database/recurrences';
import { noSuchFinding } from '../../model/errors';
import { FindingJournal } from '../../watch/recording/FindingJournal';

/** Replaces the finding's note. The journal keeps each one. */
export async function recordNote(
  database: Database,
  {
    entityRef,
    findingId,
    text,
    actor,
  }: Record<'entityRef' | 'findingId' | 'text' | 'actor', string>,
): Promise<FollowUpNote> {
  return database.change(entityRef, async change => {
    const { tx, now } = change;
    const finding = [
      ...(await readFindings(tx, [entityRef])),
      ...(await readRecurrences(tx, [entityRef])).map(past => past.finding),
    ].find(({ id }) => id === findingId);
    if (!finding) throw noSuchFinding();
    const note = { by: actor, at: now, text };
    const journal = await FindingJournal.open(change);
    await journal.remember({ ...journal.recall(finding), note });
    await appendToJournal(change, {
      type: 'finding.noted',
      actor: note.by,
      findings: [finding],
      comment: text,
    });
    return note;
  });
}
