import type { EventsService } from '@backstage/plugin-events-node';
import type { NotificationService } from '@backstage/plugin-notifications-node';
import type { JournalEntry } from 'backstage-plugin-drift-common';
import { scheduleLeasedTask } from '../../services/leases/leasedTasks';
import { Dispatcher } from './Dispatcher';
import { remindOfExpiry } from './remindOfExpiry';
import { remindOfRequests } from './remindOfRequests';
import { dropOldDeliveries, sendDue } from './sendDue';
import { readTiming } from './timing';
import type { RootConfigService } from '@backstage/backend-plugin-api';
import type { Database } from '../../database/Database';
import type { Access } from '../../services/access/Access';
import type { Fleet } from '../../services/Fleet';
import type { Leases } from '../../services/leases/Leases';
import type { LoggerService } from '@backstage/backend-plugin-api';
import type { SchedulerService } from '@backstage/backend-plugin-api';
import type { Deployers } from '../../model/Deployers';
import type { Settings } from '../../model/settings';

export interface NotificationServices {
  access: Access;
  config: RootConfigService;
  database: Database;
  deployers: Deployers;
  fleet: Fleet;
  leases: Leases;
  logger: LoggerService;
  scheduler: SchedulerService;
  settings: Settings;
}

export async function startNotifications(
  services: NotificationServices,
  outlets: {
    events: EventsService;
    notifications: NotificationService;
    /** Hears of each journal entry once, in one of the processes. */
    onEntry: (entry: JournalEntry) => void;
  },
): Promise<void> {
  const { access, logger, settings } = services;
  const { knex } = services.database;
  const timing = readTiming(services.config);
  const dispatcher = new Dispatcher(services, timing, {
    isAudited: name => services.settings.auditedClusters.has(name),
    onTaken: outlets.onEntry,
  });
  const every = (
    seconds: number,
    id: string,
    fn: (signal: AbortSignal) => Promise<void>,
  ) => scheduleLeasedTask(services, id, { seconds }, fn);

  await every(2, 'dispatch-journal', () => dispatcher.run());
  // Each channel has a task of its own, so that one that hangs does not hold up the other.
  await every(2, 'send-notifications', signal =>
    sendDue(
      { knex, logger },
      'notification',
      content => outlets.notifications.send(content),
      signal,
    ),
  );
  await every(2, 'publish-events', signal =>
    sendDue(
      { knex, logger },
      'event',
      content => outlets.events.publish(content),
      signal,
    ),
  );
  await every(10, 'remind-of-expiry', async () => {
    await services.database.transaction(tx =>
      remindOfExpiry(tx, services, timing.expiryNoticeMs),
    );
    await dropOldDeliveries(knex, logger);
  });
  // A scan is what finds a new owner.
  const eachScan = { milliseconds: settings.scanIntervalMs };
  await scheduleLeasedTask(services, 'remind-of-requests', eachScan, () =>
    remindOfRequests({ knex, directory: access.directory, settings }),
  );
}
