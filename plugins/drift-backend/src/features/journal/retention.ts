import { deleteChangesEndedBefore } from '../../database/changes';
import { type Database, INSTALLATION } from '../../database/Database';
import { deleteExceptionsClosedBefore } from '../../database/exceptions';
import { appendToJournal, deleteEntriesBefore } from '../../database/journal';
import { deleteSpansBefore } from '../../database/watchedSpans';
import { shift } from '../../util/durations';

const ENTRIES_PER_TRANSACTION = 5000;

/** Deletes what is older than the retention, and journals that it did. */
export async function applyRetention(
  database: Database,
  retentionMs: number,
): Promise<void> {
  const cutoff = shift(new Date().toISOString(), -retentionMs);
  await deleteChangesEndedBefore(database.knex, cutoff);
  await deleteSpansBefore(database.knex, cutoff);
  await deleteExceptionsClosedBefore(database.knex, cutoff);
  let deleted;
  do {
    deleted = await database.change(INSTALLATION, async change => {
      const count = await deleteEntriesBefore(
        change,
        cutoff,
        ENTRIES_PER_TRANSACTION,
      );
      if (count)
        await appendToJournal(change, {
          type: 'journal.pruned',
          findings: [],
          comment: `Entries from before ${cutoff} deleted: ${count}`,
        });
      return count;
    });
  } while (deleted === ENTRIES_PER_TRANSACTION);
}
