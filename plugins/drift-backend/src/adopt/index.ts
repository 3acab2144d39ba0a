import type express from 'express';
import Router from 'express-promise-router';
import { z } from 'zod';
import type { Core } from '../Core';
import { jsonBody } from '../http/readBody';
import { parse } from '../http/requests';
import { scheduleChore } from '../replicas/chores';
import { writeRoute } from '../writes/route';
import { adoptFinding } from './adoptFinding';
import { PullRequests } from './PullRequests';

// Strict, so that a misspelt `dryRun` opens nothing.
const adoptBody = z.strictObject({ dryRun: z.boolean().default(false) });

export async function startAdoption(core: Core): Promise<express.Router> {
  const pullRequests = new PullRequests(core);
  await scheduleChore(
    core,
    'follow-pull-requests',
    { milliseconds: core.settings.scanIntervalMs },
    signal => pullRequests.followAll(signal),
  );

  const router = Router();
  router.post(
    '/findings/:id/adopt',
    jsonBody,
    writeRoute(core, 'finding-adopt', (credentials, { params, body }) =>
      adoptFinding(core, pullRequests, credentials, {
        ...parse(adoptBody, body),
        findingId: params.id,
      }),
    ),
  );
  return router;
}
