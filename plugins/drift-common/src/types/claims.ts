/**
 * An entity's wish to read a namespace that the admin's scopes cover only by a bare `*`.
 *
 * @public
 */
export interface Claim {
  id: string;
  entityRef: string;
  /** The entity's owner. A claim ends when that changes. */
  owner?: string;
  cluster: string;
  /** Absent for the claim on cluster-scoped objects. */
  namespace?: string;
  /** Where the entity was registered from. Unlike its owner, no team can choose this. */
  location?: string;
  state: ClaimState;
  /** A user's entity ref, `label`, `deployer`, `scope`, or `upgrade` for what release 0.1 read. */
  decidedBy?: string;
  decidedAt?: string;
  /** Beside `waiting`: the other teams that have the namespace. */
  heldBy?: string[];
}

/** @public */
export type ClaimState = 'waiting' | 'confirmed' | 'refused';
