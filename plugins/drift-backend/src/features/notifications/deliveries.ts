import type { NotificationSendOptions } from '@backstage/plugin-notifications-node';
import type { JournalEntry } from 'backstage-plugin-drift-common';
import type { Delivery } from '../../database/deliveries';
import { ValueFilter } from '../../model/access/ValueFilter';
import { asText, LONGEST_LINE } from '../../model/notifications/text';
import type { Message } from './Message';
import { shortened } from './wording';

// Keep an event under the event bus's limit on bodies.
const MOST_FINDINGS = 50;
const LONGEST_TITLE = 200;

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
