import type { Tracer } from 'backstage-plugin-drift-engine';
import {
  deleteChange,
  readChanges,
  readLatestChange,
  takeOffCard,
  writeChange,
} from '../../database/changes';
import type { EntityChange } from '../../database/Database';
import { type StoredChange, madeAtOf } from '../../model/changes/change';
import type { HashedFinding } from '../../model/finding';
import type { Ending } from '../../model/history/resolution';

const MOST_LOST = 1000;

type Origin = Pick<
  StoredChange,
  'cluster' | 'firstCheck' | 'restoredBy' | 'entryId' | 'madeBy'
>;

/** Without a journal entry it is a repeat in a fight, and all of those share one row. */
export async function beginChange(
  change: EntityChange,
  { id: findingId, target, liveHash, difference }: HashedFinding,
  {
    latest,
    isRepeat,
    ...origin
  }: Origin & { latest?: StoredChange; isRepeat: boolean },
): Promise<void> {
  const { owner, now } = change;
  // The cluster has it again, so it is lost no longer.
  if (latest?.isOnCard && latest.liveHash === liveHash)
    await takeOffCard(change, [latest.id]);
  const fight = isRepeat && latest?.repeats !== undefined ? latest : undefined;
  await writeChange(change, {
    ...origin,
    id: fight?.id,
    owner,
    findingId,
    target,
    liveHash,
    difference,
    madeAt: fight?.madeAt ?? madeAtOf(difference, now),
    seenAt: fight?.seenAt ?? now,
    repeats: isRepeat ? (fight?.repeats ?? -1) + 1 : undefined,
    isOnCard: false,
  });
}

/** Stores another description of the same value. */
export async function amendChange(
  change: EntityChange,
  { id, difference }: HashedFinding,
): Promise<void> {
  const latest = await readLatestChange(change.tx, { findingId: id });
  if (!latest || latest.endedAt) return;
  await (difference.cause === 'git-change'
    ? deleteChange(change, latest.id)
    : writeChange(change, { ...latest, difference }));
}

export function endChange(
  change: EntityChange,
  open: StoredChange,
  { lost, adoptedIn, ...ending }: Ending,
  { entryId, revision }: { entryId?: string; revision?: string },
): Promise<void> {
  const adoption = ending.resolution === 'adopted' && {
    commit: adoptedIn?.id ?? revision,
    actor: adoptedIn?.author,
  };
  return writeChange(change, {
    ...open,
    endedAt: change.now,
    ending: { ...ending, ...adoption, lost: lost && true },
    endEntryId: entryId,
    isOnCard: Boolean(lost),
  });
}

/** Takes the lost hotfixes that the cluster has again off the card. */
export async function settleLost(
  change: EntityChange,
  target: string,
  trace: Tracer,
): Promise<void> {
  const { items } = await readChanges(
    change.tx,
    { entityRefs: [change.entityRef], targets: [target], isOnCard: true },
    { limit: MOST_LOST },
  );
  const back = items.filter(({ liveHash, difference: { resource, path } }) => {
    const seen = trace(resource, path);
    return typeof seen === 'object' && seen.liveHash === liveHash;
  });
  await takeOffCard(
    change,
    back.map(({ id }) => id),
  );
}
