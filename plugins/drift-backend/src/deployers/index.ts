import type express from 'express';
import Router from 'express-promise-router';
import { z } from 'zod';
import type { Core } from '../Core';
import { ENTITY_ROUTE, entityRefOf } from '../http/callers';
import { jsonBody } from '../http/readBody';
import { parse, string } from '../http/requests';
import { scheduleChore } from '../replicas/chores';
import { writeRoute } from '../writes/route';
import { PauseKeeper } from './PauseKeeper';
import { syncTarget } from './sync';

const syncBody = z.strictObject({
  target: string,
  dryRun: z.boolean().optional(),
  previewId: string.optional(),
});

export async function startDeployers(core: Core): Promise<express.Router> {
  let keeper: PauseKeeper | undefined;
  // Argo CD heals within seconds, so a break-glass must reach it as fast.
  await scheduleChore(core, 'push-pauses', { seconds: 2 }, (_signal, fence) => {
    if (keeper?.fence !== fence) keeper = new PauseKeeper(core, fence);
    return keeper.reconcile();
  });
  core.lifecycle.addShutdownHook(() => keeper?.idle());

  return Router().post(
    `${ENTITY_ROUTE}/sync`,
    jsonBody,
    writeRoute(core, 'target-sync', (credentials, request) =>
      syncTarget(
        core,
        credentials,
        entityRefOf(request),
        parse(syncBody, request.body),
      ),
    ),
  );
}
