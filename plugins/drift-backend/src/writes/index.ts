import type express from 'express';
import Router from 'express-promise-router';
import { z } from 'zod';
import type { Core } from '../Core';
import { deleteWritesBefore, readSwitch } from '../database/writes';
import { MINUTE_MS, shift } from '../durations';
import { ENTITY_ROUTE, entityRefOf } from '../http/callers';
import { jsonBody } from '../http/readBody';
import { parse, requiredText, string, text } from '../http/requests';
import { scheduleChore } from '../replicas/chores';
import { throwSwitch } from './emergencySwitch';
import { writeRoute } from './route';
import { SNAPSHOT_LIFETIME_MS } from './Snapshots';
import { TargetWrites } from './TargetWrites';
import { undoWrite } from './undo';

// Longer than a request to a cluster can take, with its retries.
const INTERRUPTED_AFTER_MS = 2 * MINUTE_MS;

// Strict, so that a misspelt `dryRun` is no write.
const revertBody = z.strictObject({
  dryRun: z.boolean().optional(),
  previewId: string.optional(),
  confirmDeletions: z.array(string).optional(),
});
const findingBody = revertBody.extend({ resourceVersion: string.optional() });
const deployBody = revertBody.extend({ target: string });
const targetBody = deployBody.extend({
  resource: z
    .object({
      apiVersion: string,
      kind: string,
      namespace: string.optional(),
      name: string,
    })
    .optional(),
});

export async function startWrites(core: Core): Promise<express.Router> {
  const { callers, database, writer } = core;
  const writes = new TargetWrites(core);
  await scheduleChore(core, 'settle-writes', { seconds: 10 }, async () => {
    const now = new Date().toISOString();
    await writer.recover(shift(now, -INTERRUPTED_AFTER_MS));
    await deleteWritesBefore(database.knex, shift(now, -SNAPSHOT_LIFETIME_MS));
  });

  const router = Router();

  router.post(
    '/findings/:id/revert',
    jsonBody,
    writeRoute(core, 'finding-revert', (credentials, { params, body }) =>
      writes.revertFinding(credentials, params.id, parse(findingBody, body)),
    ),
  );

  router.post(
    `${ENTITY_ROUTE}/revert`,
    jsonBody,
    writeRoute(core, 'target-revert', (credentials, request) =>
      writes.revertTarget(
        credentials,
        entityRefOf(request),
        parse(targetBody, request.body),
      ),
    ),
  );

  router.post(
    `${ENTITY_ROUTE}/deploy`,
    jsonBody,
    writeRoute(core, 'target-deploy', (credentials, request) =>
      writes.deployTarget(
        credentials,
        entityRefOf(request),
        parse(deployBody, request.body),
      ),
    ),
  );

  router.post(
    '/writes/:id/undo',
    jsonBody,
    writeRoute(core, 'write-undo', (credentials, { params, body }) => {
      parse(z.strictObject({}), body);
      return undoWrite(core, credentials, params.id);
    }),
  );

  router.get('/writes/switch', async (request, response) => {
    await callers.anyone(request);
    response.json(await readSwitch(database.knex));
  });

  for (const action of ['stop', 'allow']) {
    const stops = action === 'stop';
    const schema = z.object({
      reason: stops ? requiredText : text.default(''),
    });
    router.post(
      `/writes/${action}`,
      jsonBody,
      writeRoute(core, `writes-${action}`, (credentials, { body }) =>
        throwSwitch(core, credentials, { ...parse(schema, body), stops }),
      ),
    );
  }

  return router;
}
