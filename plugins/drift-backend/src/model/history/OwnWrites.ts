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

/** Drift hands its fields to the deployer, so only its own record tells its write from a deployment. */
export class OwnWrites {
  private readonly writes: StoredWrite[];

  constructor(recent: StoredWrite[]) {
    this.writes = recent.filter(
      ({ type, state }) => RESOLUTIONS[type] && state !== 'failed',
    );
  }

  /** How a finding's value ended, if Drift ended it. */
  endingOf({
    id,
    changedAt,
  }: StoredFinding):
    | (Pick<JournalEntry, 'resolution' | 'resolvedBy'> & { actor: string })
    | undefined {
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
