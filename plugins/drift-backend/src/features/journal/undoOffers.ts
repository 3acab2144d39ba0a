import type { BackstageCredentials } from '@backstage/backend-plugin-api';
import {
  type JournalEntry,
  driftStatusReadPermission,
} from 'backstage-plugin-drift-common';
import type { Database } from '../../database/Database';
import { readSwitch, readWrites } from '../../database/writes';
import { actionRefusal, undoActionFor } from '../../model/access/actions';
import {
  type StoredWrite,
  describeStop,
  SNAPSHOT_LIFETIME_MS,
} from '../../model/write';
import type { Access } from '../../services/access/Access';
import type { CallerRulesLoader } from '../../services/access/CallerRulesLoader';
import { shift } from '../../util/durations';

/** Whether a write can still be undone, and by the caller, is not the journal's to know, as its entries never change. */
export async function withUndoOffers(
  {
    access,
    database: { knex },
    callerRules,
  }: { access: Access; database: Database; callerRules: CallerRulesLoader },
  credentials: BackstageCredentials,
  entries: JournalEntry[],
): Promise<JournalEntry[]> {
  const ids = entries.flatMap(({ write }) => write?.id ?? []);
  if (!ids.length) return entries;
  const undoable = await readWrites(knex, { ids, state: 'undoable' });
  if (!undoable.length) return entries;

  const entities = await access.entities(
    credentials,
    [...new Set(undoable.map(({ entityRef }) => entityRef))],
    driftStatusReadPermission,
  );
  const rules = await callerRules.forEntities(
    credentials,
    entities.filter(entity => entity !== undefined),
  );
  const { stopped } = await readSwitch(knex);
  const refusalFor = (write: StoredWrite) => {
    const own = rules.get(write.entityRef);
    if (!own) return 'The entity has left the catalog, or is hidden from you';
    return (
      actionRefusal(own, undoActionFor(write)) ??
      (stopped && describeStop(stopped))
    );
  };

  return entries.map(entry => {
    const stored = undoable.find(({ id }) => id === entry.write?.id);
    if (!stored || !entry.write) return entry;
    const undoableUntil = shift(stored.at, SNAPSHOT_LIFETIME_MS);
    const undoRefusal = refusalFor(stored);
    return { ...entry, write: { ...entry.write, undoableUntil, undoRefusal } };
  });
}
