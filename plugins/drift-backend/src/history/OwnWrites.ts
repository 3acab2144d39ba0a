import type { Difference, Resolution } from 'backstage-plugin-drift-common';
import { resourceKey } from 'backstage-plugin-drift-engine';
import type { EntityChange } from '../database/Database';
import type { StoredFinding } from '../database/findings';
import type { NewEntry } from '../database/journal';
import { type StoredWrite, readWrites } from '../database/writes';
import { MINUTE_MS, shift } from '../durations';

// A watch reports a write long before this.
const SEEN_WITHIN_MS = MINUTE_MS;

const RESOLUTIONS: Partial<Record<StoredWrite['type'], Resolution>> = {
  'write.healed': 'healed',
  'write.reverted': 'undone',
  'write.deployed': 'deployed',
};

/** Drift hands its fields to the deployer, so only its own record tells its write from a deployment. */
export class OwnWrites {
  static async read({ tx, entityRef, now }: EntityChange): Promise<OwnWrites> {
    const since = shift(now, -SEEN_WITHIN_MS);
    const writes = await readWrites(tx, { entityRef, since });
    return new OwnWrites(
      writes.filter(
        ({ type, state }) => RESOLUTIONS[type] && state !== 'failed',
      ),
    );
  }

  private constructor(private readonly writes: StoredWrite[]) {}

  /** How a finding's value ended, if Drift ended it. */
  endingOf({
    id,
    changedAt,
  }: StoredFinding):
    Pick<NewEntry, 'resolution' | 'resolvedBy' | 'actor'> | undefined {
    const own = this.writes.find(
      ({ at, findingIds }) => at >= changedAt && findingIds.includes(id),
    );
    return (
      own && {
        resolution: RESOLUTIONS[own.type],
        resolvedBy: 'Drift',
        actor: own.actor,
      }
    );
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
