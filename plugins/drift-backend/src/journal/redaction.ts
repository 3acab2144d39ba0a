import { InputError } from '@backstage/errors';
import type { Difference } from 'backstage-plugin-drift-common';
import { isDeepStrictEqual } from 'node:util';
import type { EntityChange } from '../database/Database';
import { readExceptions, writeException } from '../database/exceptions';
import { amendFinding, readFindings } from '../database/findings';
import {
  type JournalDetails,
  type JournalRow,
  appendToJournal,
} from '../database/journal';
import { readRecurrences, writeRecurrence } from '../database/recurrences';
import { markRedacted } from '../database/redactedFindings';
import { redactWaiting } from '../notifications/redactWaiting';

const REDACTED = '(redacted)';
const ROWS_PER_READ = 500;
/** What people wrote, and values from Git or a cluster. Who, what and when cannot be redacted. */
const REDACTABLE = new Set([
  ...['desired', 'live', 'default', 'detail', 'subject'],
  ...['reason', 'ticketUrl', 'text'],
  ...['comment', 'decisionComment', 'revokeComment'],
]);

const formsOf = (value: string) =>
  [value, value.trim()].flatMap(text => [
    text,
    Buffer.from(text).toString('base64'),
    encodeURIComponent(text.replace(/\p{Surrogate}/gu, '')),
  ]);

function redactorOf(forms: string[]) {
  const inText = (text: string) =>
    forms.reduce(
      (rest, form) => rest.replaceAll(form || REDACTED, REDACTED),
      text,
    );
  const visit = (item: unknown, isRedactable: boolean): unknown => {
    if (Array.isArray(item)) return item.map(one => visit(one, isRedactable));
    if (typeof item === 'object' && item !== null)
      return Object.fromEntries(
        Object.entries(item).map(([key, child]) => [
          isRedactable ? inText(key) : key,
          // A path's keys may be named like a value's fields.
          key === 'path' && !isRedactable
            ? child
            : visit(child, isRedactable || REDACTABLE.has(key)),
        ]),
      );
    if (!isRedactable || !['string', 'number'].includes(typeof item))
      return item;
    const text = inText(String(item));
    return text === String(item) ? item : text;
  };
  /** Undefined if the value is not in it. */
  return <Item>(item: Item): Item | undefined => {
    const next = visit(item, false) as Item;
    return isDeepStrictEqual(next, item) ? undefined : next;
  };
}

/** Leaves lists alone: the only one is a path, whose keys may be named like redactable fields. */
function hideRedactable<Item>(item: Item): Item {
  if (typeof item !== 'object' || item === null || Array.isArray(item))
    return item;
  return Object.fromEntries(
    Object.entries(item).map(([key, child]) => [
      key,
      REDACTABLE.has(key) && child !== undefined
        ? REDACTED
        : hideRedactable(child),
    ]),
  ) as Item;
}

/** For the later values of a finding that has leaked, since the leaked text itself is kept nowhere. */
export function withValuesRedacted(difference: Difference): Difference {
  return { ...hideRedactable(difference), masked: true };
}

/** Removes a text from all that is stored of an entity's history. */
export async function redact(
  change: EntityChange,
  { value, reason, actor }: { value: string; reason: string; actor: string },
): Promise<{ entries: number }> {
  const { tx, entityRef } = change;
  const forms = formsOf(value);
  const without = redactorOf(forms);
  const leaky = new Set<string>();
  const entries = await redactEntries(change, without, leaky);
  let others = 0;
  const rewrite = async <Item>(
    items: Item[],
    write: (item: Item) => Promise<void>,
  ) => {
    for (const item of items.flatMap(one => without(one) ?? [])) {
      await write(item);
      others++;
    }
  };
  await rewrite(await readExceptions(tx, { entityRefs: [entityRef] }), item =>
    writeException(change, item),
  );
  await rewrite(await readFindings(tx, [entityRef]), item => {
    leaky.add(item.id);
    return amendFinding(change, item);
  });
  const recurrences = await readRecurrences(tx, [entityRef]);
  for (const { finding } of recurrences)
    if (without(finding)) leaky.add(finding.id);
  await rewrite(recurrences, item => writeRecurrence(change, item));
  for (const id of leaky) await markRedacted(change, id);
  if (!entries && !others)
    throw new InputError(
      `value: no value, reason or comment in the journal of ${entityRef} holds this text`,
    );
  await redactWaiting(change, { forms, without, replacement: REDACTED });
  await appendToJournal(change, {
    type: 'journal.redacted',
    actor,
    findings: [],
    reason: without({ reason })?.reason ?? reason,
    comment: `Redacted in ${entries} ${entries === 1 ? 'entry' : 'entries'}`,
  });
  return { entries };
}

/** Adds to `leaky` the ids of the findings that held the text. */
async function redactEntries(
  { tx, entityRef }: EntityChange,
  without: ReturnType<typeof redactorOf>,
  leaky: Set<string>,
): Promise<number> {
  const journal = () => tx<JournalRow>('journal');
  let count = 0;
  for (let after: JournalRow['id'] = 0; ;) {
    const rows: JournalRow[] = await journal()
      .where({ entity_ref: entityRef })
      .where('id', '>', after)
      .orderBy('id')
      .limit(ROWS_PER_READ);
    if (!rows.length) return count;
    for (const { id, details } of rows) {
      after = id;
      const written: JournalDetails = JSON.parse(details);
      const next = without(written);
      if (!next) continue;
      for (const finding of written.findings)
        if (without(finding)) leaky.add(finding.id);
      await journal()
        .where({ id })
        .update({ details: JSON.stringify({ ...next, redacted: true }) });
      count++;
    }
  }
}
