import type { EventsService } from '@backstage/plugin-events-node';
import { driftStatusReadPermission } from 'backstage-plugin-drift-common';
import type express from 'express';
import Router from 'express-promise-router';
import type { Core } from '../Core';
import { ENTITY_ROUTE, entityRefOf } from '../http/callers';
import { Relay } from '../replicas/Relay';
import { Cooldown } from './Cooldown';
import { PUSH_TOPICS, type Push, isPushTo, readPush } from './pushes';

const REFRESH_PERIOD_MS = 10_000;

class TooManyRequestsError extends Error {
  readonly name = 'TooManyRequestsError';
  readonly statusCode = 429;
}

export type Rechecks = Relay<Push | { entityRef: string }>;

export async function startRechecks(
  { database, leases, scanner, scheduler }: Core,
  events: EventsService,
): Promise<Rechecks> {
  const rechecks: Rechecks = new Relay(database.knex, leases, request =>
    'entityRef' in request
      ? scanner.recheckEntity(request.entityRef)
      : scanner.recheckRepository(url => isPushTo(request, url)),
  );
  await scheduler.scheduleTask({
    id: 'receive-rechecks',
    scope: 'local',
    frequency: { seconds: 1 },
    timeout: { minutes: 1 },
    fn: () => rechecks.receive(),
  });
  await events.subscribe({
    id: 'git-pushes',
    topics: PUSH_TOPICS,
    async onEvent({ eventPayload }) {
      const push = readPush(eventPayload);
      if (push) await rechecks.send(push);
    },
  });
  return rechecks;
}

export function startRefresh(
  { access, callers }: Core,
  rechecks: Rechecks,
): express.Router {
  const cooldown = new Cooldown(REFRESH_PERIOD_MS);
  const router = Router();
  router.post(`${ENTITY_ROUTE}/refresh`, async (request, response) => {
    const entityRef = entityRefOf(request);
    const credentials = await callers.anyone(request);
    await access.entity(credentials, entityRef, driftStatusReadPermission);
    const seconds = cooldown.take(entityRef);
    if (seconds) {
      response.setHeader('Retry-After', seconds);
      throw new TooManyRequestsError(
        `It was refreshed a moment ago. Try again in ${seconds} s.`,
      );
    }
    await rechecks.send({ entityRef });
    response.status(202).json({});
  });
  return router;
}
