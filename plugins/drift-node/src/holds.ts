import type {
  Difference,
  HoldReach,
  ResourceRef,
} from 'backstage-plugin-drift-common';
import type { Json } from 'backstage-plugin-drift-engine';

/**
 * What a deployer is to leave alone, and for how long.
 *
 * @public
 */
export interface HoldScope {
  /** Absent for the whole deployment. */
  parts?: HeldPart[];
  /** Set if all that this manager writes in those objects is meant. */
  manager?: string;
  since: string;
  until: string;
}

/**
 * A field, or with an empty path, a whole object. The step `{}` stands for any item or key.
 * A part that comes from a finding has the other properties too.
 *
 * @public
 */
export type HeldPart = Pick<Difference, 'resource' | 'path'> &
  Partial<Pick<Difference, 'type' | 'cause' | 'manager'>>;

/** @public */
export interface Hold {
  reach: HoldReach;
  edits: HoldEdit[];
  /** For the card, such as why no edit is needed. */
  remark?: string;
  /** Set while the deployer may still write in spite of the edits, as in a sync that has begun. */
  notYet?: string;
}

/**
 * A change to an object of the cluster that has the deployment. It is stored, so it must hold no secret.
 *
 * @public
 */
export interface HoldEdit {
  resource: ResourceRef;
  /** The names that lead to the field. */
  at: string[];
  /** Null removes the field. */
  value: Json;
  /** The field is a list, and the value one more item. */
  append?: boolean;
}

/** @public */
export interface HoldObstacle {
  /** Such as what would undo the edits. */
  reason: string;
  /** What to commit, where that differs from the deployer's `snippet`. Empty if nothing would help. */
  snippet?: string;
}
