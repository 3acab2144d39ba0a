import type { Database } from '../../database/Database';
import { readHealHolds, writeHealHold } from '../../database/healHolds';
import { appendToJournal } from '../../database/journal';
import { nameOf } from '../../model/finding';
import { FIGHT } from '../../model/healing/HealPolicy';
import type { CurrentFinding } from '../../model/status/currentEntity';
import { DRIFT_ITSELF } from '../../model/write';
import { DAY_MS, MINUTE_MS, shift } from '../../util/durations';

function rivalOf({ actor, difference: { manager } }: CurrentFinding): string {
  const client = manager && `field manager ${manager}`;
  if (!actor || actor.uncertain) return client ?? 'an unnamed writer';
  return client ? `${actor.username} (${client})` : actor.username;
}

/** Ends a fight over a field. The journal entry tells the owners. */
export function giveUp(
  database: Database,
  finding: CurrentFinding,
  cluster: string | undefined,
): Promise<void> {
  const { entityRef, id } = finding;
  return database.change(entityRef, async change => {
    const holds = await readHealHolds(change.tx, entityRef, change.now);
    if (holds.some(({ findingId, liveHash }) => findingId === id && !liveHash))
      return;
    const reason = `Self-heal has stopped for ${nameOf(finding)}: ${rivalOf(finding)} changed it back after each of ${FIGHT.heals} heals within ${FIGHT.withinMs / MINUTE_MS} minutes. It starts again after a revert by hand, or in a day.`;
    const until = shift(change.now, DAY_MS);
    await writeHealHold(change, { findingId: id, reason, until });
    await appendToJournal(change, {
      type: 'heal.stopped',
      actor: DRIFT_ITSELF,
      cluster,
      findings: [finding],
      comment: reason,
    });
  });
}
