import type {
  Difference,
  JournalEntry,
  Resolution,
} from 'backstage-plugin-drift-common';
import { resourceKey } from 'backstage-plugin-drift-engine';
import { MINUTE_MS } from '../../util/durations';
import type { StoredFinding } from '../finding';
import type { StoredWrite } from '../write';

// A watch reports a write long before this.
export const SEEN_WITHIN_MS = MINUTE_MS;

const RESOLUTIONS: Partial<Record<StoredWrite['type'], Resolution>> = {
  'write.healed': 'healed',
  'write.reverted': 'undone',
  'write.deployed': 'deployed',
};

type OwnEnding = Pick<JournalEntry, 'resolution' | 'resolvedBy' | 'lost'> & {
  actor: string;
};

const BRINGS_BACK = ['write.undone', 'write.restored'];

/** Drift hands its fields to the deployer, so only its own record tells its write from a deployment. */
export class OwnWrites {
  private readonly writes: StoredWrite[];

  constructor(recent: StoredWrite[]) {
    this.writes = recent.filter(({ state }) => state !== 'failed');
  }

  /** How a finding's value ended, if Drift ended it. */
  endingOf({
    id,
    changedAt,
    difference,
  }: StoredFinding): OwnEnding | undefined {
    const own = this.writes.find(
      ({ type, at, findingIds }) =>
        RESOLUTIONS[type] && at >= changedAt && findingIds.includes(id),
    );
    if (!own) return undefined;
    const { type, actor } = own;
    const isLost =
      type !== 'write.reverted' && difference.cause === 'live-edit';
    const isOverwritten = isLost && type === 'write.deployed';
    return {
      resolution: isOverwritten ? 'overwritten' : RESOLUTIONS[type],
      resolvedBy: 'Drift',
      actor,
      lost: isLost ? difference : undefined,
    };
  }

  /** Who has brought earlier values back to the object, by an undo or a restore after `since`. */
  restorerOf({ resource }: Difference, since: string): string | undefined {
    return this.writes.find(
      write =>
        BRINGS_BACK.includes(write.type) &&
        write.at >= since &&
        resourceKey(write.resource) === resourceKey(resource),
    )?.actor;
  }

  /** Whether a revert or a heal has just put the object back to values that Git has changed since. */
  leftBehind({ resource }: Difference): boolean {
    return this.writes.some(
      write =>
        write.leavesGitAhead &&
        resourceKey(write.resource) === resourceKey(resource),
    );
  }
}
