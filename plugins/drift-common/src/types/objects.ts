import type { Refusal, ResourceRef } from './findings';
import type { HealthStatus, SyncStatus } from './status';

/**
 * An object that a target declares, or has a finding about.
 *
 * @public
 */
export interface TargetObject {
  id: string;
  target: string;
  resource: ResourceRef;
  /** `Releasing`: it differs only because Git is ahead. */
  sync: SyncStatus | 'Releasing' | 'Unmanaged' | 'NotCompared';
  /** Absent for a kind that has none. */
  health?: HealthStatus;
  /** Some of its fields could not be compared. */
  partlyCompared?: boolean;
  /** Why the caller cannot read its diff; absent if they can. */
  diffRefusal?: Refusal;
}

/**
 * A whole object as YAML, without its status and with sensitive values hidden.
 *
 * @public
 */
export interface ObjectDiff {
  /** The live object with Git's value in each field that differs. Absent if Git does not declare it. */
  desired?: string;
  /** Absent if the cluster lacks it. */
  live?: string;
}
