import type express from 'express';
import Router from 'express-promise-router';
import { z } from 'zod';
import type { Core } from '../Core';
import type { Database } from '../database/Database';
import { readFindings } from '../database/findings';
import {
  deleteRecurrencesBefore,
  readEntitiesInFights,
} from '../database/recurrences';
import { shift } from '../durations';
import { jsonBody } from '../http/readBody';
import { parse, requiredText } from '../http/requests';
import { recordNote } from './notes';
import { FIGHT_WINDOW_MS, FindingJournal, MEMORY_MS } from './recurrence';

const noteBody = z.object({ text: requiredText });

export async function startHistory(core: Core): Promise<express.Router> {
  await core.scheduler.scheduleTask({
    id: 'settle-recurrences',
    frequency: { minutes: 1 },
    timeout: { minutes: 5 },
    fn: () => settleRecurrences(core.database),
  });

  const router = Router();
  router.put('/findings/:id/note', jsonBody, async (request, response) => {
    const credentials = await core.callers.person(request);
    const { text } = parse(noteBody, request.body);
    const findingId = request.params.id;
    response.json(await recordNote(core, credentials, { findingId, text }));
  });
  return router;
}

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
