import type {
  JournalEntryType,
  ResourceRef,
  WriteSwitch,
} from 'backstage-plugin-drift-common';
import { DAY_MS } from '../util/durations';

export type WriteType = Extract<JournalEntryType, `write.${string}`>;

export interface StoredWrite {
  id: string;
  entityRef: string;
  /** `started`: it may or may not have reached the cluster. `final`: made, and not to be undone. */
  state: 'started' | 'failed' | 'undoable' | 'final';
  type: WriteType;
  at: string;
  actor: string;
  target: string;
  cluster?: string;
  action: 'create' | 'update' | 'delete';
  resource: ResourceRef;
  findingIds: string[];
  revision?: string;
  /** It wrote the deployed values where the newest commit has others. */
  leavesGitAhead?: boolean;
  exceptionId?: string;
  comment?: string;
}

/** The author of what Drift does unasked. */
export const DRIFT_ITSELF = 'plugin:drift';

/** The writes that can be undone, and what each is called. */
export const UNDOABLE: Partial<Record<StoredWrite['type'], string>> = {
  'write.reverted': 'a revert',
  'write.healed': 'a heal',
  'write.deployed': 'a deployment',
};

export const describeStop = ({
  by,
  reason,
}: NonNullable<WriteSwitch['stopped']>) =>
  `${by} has stopped all writing: ${reason}`;

export const SNAPSHOT_LIFETIME_MS = 30 * DAY_MS;
