import type {
  JournalEntry,
  JournalEntryType,
  Page,
} from 'backstage-plugin-drift-common';
import type { Knex } from 'knex';
import type { EntityChange } from './Database';
import { type HashedFinding, withoutHash } from './findings';

interface Row {
  id: number | string;
  at: string;
  type: JournalEntryType;
  entity_ref: string;
  actor: string | null;
  details: string;
}

type Details = Pick<
  JournalEntry,
  'findings' | 'exceptionId' | 'reason' | 'expiresAt' | 'comment'
>;

type NewEntry = Omit<Details, 'findings'> & {
  type: JournalEntryType;
  findings: HashedFinding[];
  actor?: string;
  /** Default: now. */
  at?: string;
};

export async function appendToJournal(
  change: EntityChange,
  entry: NewEntry,
): Promise<void> {
  const { type, actor = null, at = change.now, findings, ...rest } = entry;
  const details: Details = { ...rest, findings: findings.map(withoutHash) };
  await change.tx<Row>('journal').insert({
    at,
    type,
    entity_ref: change.entityRef,
    actor,
    details: JSON.stringify(details),
  });
  change.announce();
}

/** Newest first. */
export async function readJournal(
  knex: Knex,
  {
    entityRef,
    cursor,
    limit,
  }: { entityRef: string; cursor?: string; limit: number },
): Promise<Page<JournalEntry>> {
  const query = knex<Row>('journal')
    .where({ entity_ref: entityRef })
    .orderBy('id', 'desc')
    .limit(limit + 1);
  const rows = await (cursor ? query.where('id', '<', Number(cursor)) : query);
  const items = rows
    .slice(0, limit)
    .map(({ id, at, type, actor, ...row }): JournalEntry => {
      const details: Details = JSON.parse(row.details);
      const only =
        details.findings.length === 1 ? details.findings[0] : undefined;
      return {
        id: String(id),
        at,
        type,
        entityRef,
        actor,
        resource: only?.resource,
        path: only?.path,
        ...details,
      };
    });
  return {
    items,
    nextCursor: rows.length > limit ? items.at(-1)?.id : undefined,
  };
}
