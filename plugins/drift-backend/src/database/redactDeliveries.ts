import type { Knex } from 'knex';
import { REDACTED, redactorOf, spellingsOf } from '../model/access/redactor';
import {
  LONGEST_LINE,
  OVERVIEW_PAGE,
  asText,
} from '../model/notifications/text';
import { deliveries } from './deliveries';
import { lock } from './dialect';

const SHORTEST_QUOTE = 4;

interface Payload {
  description?: string;
  link?: string;
}

/** Whoever queues messages holds it, so that a redaction sees them all. */
export const lockWaiting = (tx: Knex.Transaction) =>
  lock(tx, 'waiting messages');

/** Differs after each redaction. */
export async function readRedactionMark(knex: Knex): Promise<string> {
  const totals = await knex('journal')
    .where({ type: 'journal.redacted' })
    .count({ count: '*' })
    .max({ last: 'id' });
  return JSON.stringify(totals);
}

/** A long line is cut, perhaps in the middle of the text. */
function quotes(description: string, text: string): boolean {
  const shown = asText(text, Infinity);
  if (shown && description.includes(shown)) return true;
  const longest = Math.min(shown.length, 2 * LONGEST_LINE);
  for (let length = SHORTEST_QUOTE; length <= longest; length++)
    if (description.includes(`${shown.slice(0, length)}…`)) return true;
  return false;
}

/** Takes a text out of what is not sent yet. */
export async function redactWaiting(
  tx: Knex.Transaction,
  text: string,
): Promise<void> {
  await lockWaiting(tx);
  const redact = redactorOf([text]);
  const spellings = spellingsOf(text);
  const redacted = (payload: Payload) => {
    const { description, link } = payload;
    if (description === undefined) return redact(payload);
    // A message about several entities only names things.
    return link !== OVERVIEW_PAGE &&
      spellings.some(one => quotes(description, one))
      ? { ...payload, description: REDACTED }
      : payload;
  };

  const waiting = () => deliveries(tx).whereNotNull('content');
  for (const { id, channel, content } of await waiting()) {
    const key = channel === 'event' ? 'eventPayload' : 'payload';
    const stored: Record<typeof key, Payload> = JSON.parse(content!);
    const next = redacted(stored[key]);
    if (next !== stored[key])
      await waiting()
        .where({ id })
        .update({ content: JSON.stringify({ ...stored, [key]: next }) });
  }
}
