import { type WriteSwitch } from 'backstage-plugin-drift-common';
import type { Database } from '../../database/Database';
import { INSTALLATION } from '../../database/Database';
import { appendToJournal } from '../../database/journal';
import { readSwitch, writeSwitch } from '../../database/writes';

/** Each write looks at the switch in the database, so it holds on every replica at once. */
export async function setWriteSwitch(
  database: Database,
  { stops, reason, by }: { stops: boolean; reason: string; by: string },
): Promise<WriteSwitch> {
  return database.change(INSTALLATION, async change => {
    const before = await readSwitch(change.tx);
    if (Boolean(before.stopped) === stops) return before;
    const after = stops ? { stopped: { by, at: change.now, reason } } : {};
    await writeSwitch(change, after);
    await appendToJournal(change, {
      type: stops ? 'writes.stopped' : 'writes.allowed',
      actor: by,
      findings: [],
      reason,
    });
    return after;
  });
}
