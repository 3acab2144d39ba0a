import type { EventParams } from '@backstage/plugin-events-node';
import type { NotificationSendOptions } from '@backstage/plugin-notifications-node';
import type { JournalEntry } from 'backstage-plugin-drift-common';
import type { Knex } from 'knex';
import { ValueFilter } from '../access/ValueFilter';
import { inBatches } from '../batches';
import { DAY_MS, shift } from '../durations';
import type { Message } from './Message';
import { asText, shortened } from './wording';

// Keep an event under the event bus's limit on bodies.
const MOST_FINDINGS = 50;
const LONGEST_TITLE = 200;
export const LONGEST_LINE = 500;

export interface Contents {
  notification: NotificationSendOptions;
  event: EventParams;
}

export type Channel = keyof Contents;

export interface Delivery {
  channel: Channel;
  key: string;
  content: Contents[Channel];
  /** Until then it is retried, and its key is not sent again. Default: for a day. */
  keepUntil?: string;
}

export interface DeliveryRow {
  id: number | string;
  channel: Channel;
  key: string;
  content: string | null;
  attempts: number;
  attempt_at: string | null;
  keep_until: string;
}

export const deliveries = (knex: Knex) => knex<DeliveryRow>('deliveries');

export async function enqueue(knex: Knex, items: Delivery[]): Promise<void> {
  const now = new Date().toISOString();
  await inBatches(items, async batch => {
    const rows = batch.map(({ channel, key, content, keepUntil }) => ({
      channel,
      key,
      content: JSON.stringify(content),
      attempt_at: now,
      keep_until: keepUntil ?? shift(now, DAY_MS),
    }));
    await deliveries(knex).insert(rows).onConflict(['channel', 'key']).ignore();
    return [];
  });
}

/** Any plugin may listen, and a redaction could not reach a value that has left. */
export function eventOf(entry: JournalEntry): Delivery {
  const findings = entry.findings.slice(0, MOST_FINDINGS);
  const eventPayload = {
    ...new ValueFilter(() => false).entry({ ...entry, findings }),
  };
  return {
    channel: 'event',
    key: `entry:${entry.id}`,
    content: { topic: 'drift.journal', eventPayload },
  };
}

/** The notification, and the event that says the same. */
export function deliveriesOf(message: Message): Delivery[] {
  const { key, topic, severity, recipients, except, link, entries } = message;
  if (!recipients.some(recipient => recipient !== except)) return [];
  const payload = {
    topic,
    severity,
    link,
    title: asText(message.title, LONGEST_TITLE),
    description: shortened(message.lines)
      .map(line => asText(line, LONGEST_LINE))
      .join('\n'),
  };
  const eventPayload = {
    key,
    recipients,
    ...payload,
    entries: entries
      .slice(0, MOST_FINDINGS)
      .map(({ id, type, entityRef, target, resource, path, changedBy }) => ({
        id,
        type,
        entityRef,
        target,
        resource,
        path,
        changedBy,
      })),
  };
  const notification: NotificationSendOptions = {
    recipients: {
      type: 'entity',
      entityRef: recipients,
      excludeEntityRef: except,
    },
    // Backstage keeps one notification per scope and user.
    payload: { ...payload, scope: key },
  };
  return [
    { channel: 'notification', key, content: notification },
    {
      channel: 'event',
      key,
      content: { topic: 'drift.notification', eventPayload },
    },
  ];
}
