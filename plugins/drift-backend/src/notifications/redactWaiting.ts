import type { Knex } from 'knex';
import { type EntityChange, lock } from '../database/Database';
import { readExceptions } from '../database/exceptions';
import { LONGEST_LINE, deliveries } from './deliveries';
import { asText, pageOf, tabOf } from './wording';

const SHORTEST_QUOTE = 4;

interface Payload {
  entityRef?: string;
  description?: string;
  link?: string;
}

interface Redactor {
  /** The leaked text in each of its encodings. */
  forms: string[];
  replacement: string;
  without<Item>(item: Item): Item | undefined;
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
  { tx, entityRef }: EntityChange,
  { forms, replacement, without }: Redactor,
): Promise<void> {
  await lockWaiting(tx);
  const exceptions = await readExceptions(tx, { entityRefs: [entityRef] });
  // A message about several entities has none of these links, and quotes no text.
  const ownLinks = new Set([
    tabOf(entityRef),
    ...exceptions.map(({ id }) => pageOf(id)),
  ]);
  const redacted = (payload: Payload) => {
    const { description, link = '' } = payload;
    if (description === undefined)
      return payload.entityRef === entityRef ? without(payload) : undefined;
    return ownLinks.has(link) && forms.some(form => quotes(description, form))
      ? { ...payload, description: replacement }
      : undefined;
  };
  const waiting = () => deliveries(tx).whereNotNull('content');
  for (const { id, channel, content } of await waiting()) {
    const key = channel === 'event' ? 'eventPayload' : 'payload';
    const stored: Record<typeof key, Payload> = JSON.parse(content!);
    const next = redacted(stored[key]);
    if (next)
      await waiting()
        .where({ id })
        .update({ content: JSON.stringify({ ...stored, [key]: next }) });
  }
}
