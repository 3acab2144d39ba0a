import { InputError } from '@backstage/errors';
import { type Database, INSTALLATION } from '../../database/Database';
import { readEntities } from '../../database/entities';
import { eraseDeleted } from '../../database/eraseDeleted';
import { appendToJournal } from '../../database/journal';
import { redactWaiting } from '../../database/redactDeliveries';
import { REDACTED_TABLES, redactRows } from '../../database/redactRows';
import { redactorOf } from '../../model/access/redactor';

interface Redaction {
  value: string;
  reason: string;
  actor: string;
  /** Whose journal records it. */
  entityRef?: string;
}

/** Removes a text from all that is stored, and from all that will be. */
export async function redact(
  database: Database,
  { value, reason, actor, entityRef = INSTALLATION }: Redaction,
): Promise<{ entries: number }> {
  const { knex, redactions } = database;
  // Stored first: a change that begins later leaves the text out, and the sweep waits for each earlier one.
  const id = await redactions.add(knex, value);
  const redactor = redactorOf([value]);
  const stored = await readEntities(knex);
  const redacted = { entries: 0, rows: 0 };
  for (const ref of [INSTALLATION, ...stored.map(one => one.entityRef)])
    await database.change(ref, async change => {
      for (const [table, count] of await redactRows(change, redactor)) {
        if (count) change.announce();
        if (table === 'journal') redacted.entries += count;
        redacted.rows += count;
      }
    });
  const { entries, rows } = redacted;
  if (!rows) {
    await redactions.remove(knex, id);
    throw new InputError('No stored value, reason or comment holds this text');
  }

  await database.change(entityRef, async change => {
    await redactWaiting(change.tx, value);
    await appendToJournal(change, {
      type: 'journal.redacted',
      actor,
      findings: [],
      reason,
      comment: `Redacted in ${entries} ${entries === 1 ? 'entry' : 'entries'}`,
    });
  });
  await eraseDeleted(knex, [...REDACTED_TABLES, 'deliveries']);
  return { entries };
}
