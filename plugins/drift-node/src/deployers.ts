import type { Deployer, ResourceRef } from 'backstage-plugin-drift-common';
import type { JsonMap, Manifest } from 'backstage-plugin-drift-engine';
import type { Hold, HoldEdit, HoldObstacle, HoldScope } from './holds';

/**
 * How Drift asks a tool that deploys, such as Argo CD, to sync or to leave things alone. It describes
 * writes: Drift checks each against the scopes and the emergency switch, sends it and journals it.
 * A method refuses by throwing `CannotWrite`, whose message is shown. What the tool has deployed,
 * and its own verdict, are reported by the source's `load`.
 *
 * @public
 */
export interface DriftDeployer {
  /** It serves the targets whose `deployer.resource` is of these kinds, such as `argoproj.io/Application`. */
  kinds: string[];
  /** The write that starts a sync of `live`, the deployment's object. */
  sync(live: Manifest, options: SyncOptions): ObjectPatch;
  /**
   * A call of the tool's own API to make in place of `sync`, or undefined if it has none for this
   * deployment. The call throws `CannotWrite` only if no sync has begun.
   */
  prepareSyncCall?(
    address: DeploymentAddress,
    options: SyncOptions,
  ): Promise<(() => Promise<void>) | undefined>;
  /** For a sync's preview: whether it removes a field that `manager` added in the cluster. Default: no. */
  removesAddedField?(address: DeploymentAddress, manager: string): boolean;
  /**
   * The ways to make it leave `scope` alone, narrowest first. Drift takes the first that the scopes
   * allow and the cluster keeps, and undoes it at the end. Objects are given as they are without holds.
   */
  holds(
    live: Manifest,
    scope: HoldScope,
    read: ReadObject,
  ): Promise<Array<Hold | HoldObstacle>>;
  /** Edits of the deployment's object that make it look at once, after a hold is released. */
  lookAgain?(address: DeploymentAddress): HoldEdit[];
  /** Set while its own rules, such as a sync window, forbid changes by hand. */
  whyClosed?(
    address: DeploymentAddress,
    read: ReadObject,
    now: Date,
  ): Promise<string | undefined>;
  /** The tool's own API, for a deployment whose cluster Drift does not know. */
  connect?(address: DeploymentAddress): DeployerConnection | undefined;
  /** The YAML to commit for a hold that Drift does not write. */
  snippet?(address: DeploymentAddress, scope: HoldScope): string | undefined;
}

/**
 * A deployer's object, such as an Application, with the cluster or the instance that has it.
 *
 * @public
 */
export type DeploymentAddress = NonNullable<Deployer['resource']>;

/**
 * Reads an object of the cluster that has the deployment. Undefined if it does not exist.
 *
 * @public
 */
export type ReadObject = (
  resource: ResourceRef,
) => Promise<Manifest | undefined>;

/**
 * A JSON merge patch for an object of the cluster that has the deployment.
 *
 * @public
 */
export interface ObjectPatch {
  /** The object as it was read. */
  live: Manifest;
  patch: JsonMap;
  /** The field manager. Default: Drift's own. */
  manager?: string;
}

/** @public */
export interface SyncOptions {
  /** The entity ref of who asked. */
  actor: string;
  /** The revision that they previewed. */
  revision?: string;
  prune: boolean;
}

/** @public */
export interface DeployerConnection {
  read: ReadObject;
  /** Throws `CannotWrite` only if nothing has changed. */
  update(live: Manifest, next: Manifest): Promise<void>;
}
