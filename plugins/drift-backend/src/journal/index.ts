import type express from 'express';
import Router from 'express-promise-router';
import type { Core } from '../Core';
import { HOUR_MS } from '../durations';
import { jsonBody } from '../http/readBody';
import { parse } from '../http/requests';
import { writeExport } from './exporting';
import { JournalService } from './JournalService';
import { exportQuery, journalQuery, redactionBody } from './requests';
import { applyRetention } from './retention';

export async function startJournal(core: Core): Promise<express.Router> {
  const { callers, database } = core;
  const { retentionMs } = core.settings;
  const journal = new JournalService(core);
  if (retentionMs)
    await core.scheduler.scheduleTask({
      id: 'journal-retention',
      frequency: { milliseconds: Math.min(retentionMs, HOUR_MS) },
      timeout: { minutes: 30 },
      fn: () => applyRetention(database, retentionMs),
    });

  const router = Router();

  router.get('/journal', async (request, response) => {
    const credentials = await callers.anyone(request);
    const query = parse(journalQuery, request.query);
    response.json(await journal.list(credentials, query));
  });

  router.get('/journal/export', async (request, response) => {
    await callers.audited(request, { eventId: 'journal-export' }, async () => {
      const credentials = await callers.anyone(request);
      const { format, ...filters } = parse(exportQuery, request.query);
      const entries = await journal.stream(credentials, filters);
      response.attachment(`drift-journal.${format}`);
      await writeExport(entries, format, response);
    });
  });

  router.post('/journal/redactions', jsonBody, async (request, response) => {
    const event = {
      eventId: 'journal-redact',
      describe: (result: { entityRef?: string; entries: number }) => result,
    };
    const result = await callers.audited(request, event, async () => {
      const credentials = await callers.person(request);
      const body = parse(redactionBody, request.body);
      const { entries } = await journal.redact(credentials, body);
      return { entityRef: body.entityRef, entries };
    });
    response.json(result);
  });

  return router;
}
