import type { Knex } from 'knex';
import { LONGEST_LINE, deliveries } from './deliveries';
import { asText } from './wording';

const SHORTEST_QUOTE = 4;

interface Payload {
  entityRef?: string;
  description?: string;
}

interface Redactor {
  /** The leaked text in each of its encodings. */
  forms: string[];
  replacement: string;
  without<Item>(item: Item): Item | undefined;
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

/** Takes a text out of what is not sent yet. A message may be about several entities, so all are searched. */
export async function redactWaiting(
  tx: Knex,
  entityRef: string,
  { forms, replacement, without }: Redactor,
): Promise<void> {
  const redacted = (payload: Payload) => {
    const { description } = payload;
    if (description === undefined)
      return payload.entityRef === entityRef ? without(payload) : undefined;
    return forms.some(form => quotes(description, form))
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
