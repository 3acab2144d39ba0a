import type { Database } from '../../database/Database';
import { readFindings } from '../../database/findings';
import {
  deleteRecurrencesBefore,
  readEntitiesInFights,
} from '../../database/recurrences';
import { FIGHT_WINDOW_MS, MEMORY_MS } from '../../model/history/recurrence';
import { shift } from '../../util/durations';
import { FindingJournal } from './FindingJournal';

export async function settleRecurrences(database: Database): Promise<void> {
  const now = new Date().toISOString();
  const quietSince = shift(now, -FIGHT_WINDOW_MS);
  for (const entityRef of await readEntitiesInFights(database.knex, quietSince))
    await database.change(entityRef, async change => {
      const open = await readFindings(change.tx, [entityRef]);
      const journal = await FindingJournal.open(change);
      await journal.endFights(open.map(({ id }) => id));
    });
  await deleteRecurrencesBefore(database.knex, shift(now, -MEMORY_MS));
}
