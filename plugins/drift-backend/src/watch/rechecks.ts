import type { SchedulerService } from '@backstage/backend-plugin-api';
import type { EventsService } from '@backstage/plugin-events-node';
import type { Database } from '../database/Database';
import type { Leases } from '../services/leases/Leases';
import { ReplicaBroadcast } from '../services/leases/ReplicaBroadcast';
import { type Push, isPushTo, PUSH_TOPICS, readPush } from './pushes';
import type { Scanner } from './Scanner';

export type Rechecks = ReplicaBroadcast<Push | { entityRef: string }>;

export async function startRechecks(
  {
    database,
    leases,
    scanner,
    scheduler,
  }: {
    database: Database;
    leases: Leases;
    scanner: Scanner;
    scheduler: SchedulerService;
  },
  events: EventsService,
): Promise<Rechecks> {
  const rechecks: Rechecks = new ReplicaBroadcast(
    database.knex,
    leases,
    request =>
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
