import type { FollowUpNote } from 'backstage-plugin-drift-common';
import type { Core } from '../Core';
import { readFindings } from '../database/findings';
import { appendToJournal } from '../database/journal';
import { readRecurrences } from '../database/recurrences';
import { type UserCredentials, actorOf } from '../http/callers';
import { admitToEntityOf, noSuchFinding } from '../writes/admission';
import { FindingJournal } from './recurrence';

/** Replaces the finding's note. The journal keeps each one. */
export async function recordNote(
  core: Core,
  credentials: UserCredentials,
  { findingId, text }: { findingId: string; text: string },
): Promise<FollowUpNote> {
  const entityRef = await admitToEntityOf(core, credentials, findingId, 'note');
  return core.database.change(entityRef, async change => {
    const { tx, now } = change;
    const finding = [
      ...(await readFindings(tx, [entityRef])),
      ...(await readRecurrences(tx, [entityRef])).map(past => past.finding),
    ].find(({ id }) => id === findingId);
    if (!finding) throw noSuchFinding();
    const note = { by: actorOf(credentials), at: now, text };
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
