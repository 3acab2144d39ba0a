import type { EventsService } from '@backstage/plugin-events-node';
import type { NotificationService } from '@backstage/plugin-notifications-node';
import type { JournalEntry } from 'backstage-plugin-drift-common';
import { readAuditedClusters } from '../audit/settings';
import type { Core } from '../Core';
import { scheduleChore } from '../replicas/chores';
import { Dispatcher } from './Dispatcher';
import { remindOfExpiry } from './remindOfExpiry';
import { dropOldDeliveries, sendDue } from './sendDue';
import { readTiming } from './timing';

export async function startNotifications(
  core: Core,
  outlets: {
    events: EventsService;
    notifications: NotificationService;
    /** Hears of each journal entry once, in one of the processes. */
    onEntry: (entry: JournalEntry) => void;
  },
): Promise<void> {
  const { logger } = core;
  const { knex } = core.database;
  const timing = readTiming(core.config);
  const audited = readAuditedClusters(core.config);
  const dispatcher = new Dispatcher(core, timing, {
    isAudited: name => audited.has(name),
    onTaken: outlets.onEntry,
  });
  const every = (
    seconds: number,
    id: string,
    fn: (signal: AbortSignal) => Promise<void>,
  ) => scheduleChore(core, id, { seconds }, fn);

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
    await core.database.transaction(tx =>
      remindOfExpiry(tx, timing.expiryNoticeMs),
    );
    await dropOldDeliveries(knex, logger);
  });
}
