import type { Difference } from 'backstage-plugin-drift-common/model';
import type { ResourceRef } from './manifest';

/**
 * One difference. Its values are plain JSON with sensitive parts hidden.
 *
 * @public
 */
export interface Finding extends Difference {
  /** A keyed hash of the live value, hidden parts included. Set when a key was given. */
  liveHash?: string;
}

/** @public */
export interface NotCompared {
  resource: ResourceRef;
  field?: string;
  reason: string;
  /** RBAC keeps the object from being read. */
  withheld?: boolean;
}

/**
 * What comparing one object, or many, yields.
 *
 * @public
 */
export interface Comparison {
  findings: Finding[];
  ignored: Array<Finding & { reason: string }>;
  ownedByOthers: Array<{
    resource: ResourceRef;
    field: string;
    manager: string;
  }>;
  notCompared: NotCompared[];
}

export function emptyComparison(): Comparison {
  return { findings: [], ignored: [], ownedByOthers: [], notCompared: [] };
}
