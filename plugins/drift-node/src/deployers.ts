import type {
  Deployer,
  Difference,
  ResourceRef,
} from 'backstage-plugin-drift-common';
import type { JsonMap, Manifest } from 'backstage-plugin-drift-engine';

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
  /** Asked every few seconds while a hold is wanted, so that one which was lifted is noticed. */
  hold(live: Manifest, scope: HoldScope, read: ReadObject): Promise<HoldPlan>;
  /** The write that ends the hold which gave `saved`. Undefined if nothing of it is left. */
  release(
    address: DeploymentAddress,
    saved: JsonMap,
    read: ReadObject,
  ): Promise<ObjectPatch | undefined>;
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

/**
 * What a deployer is to leave alone.
 *
 * @public
 */
export type HoldScope =
  | { type: 'deployment' }
  | {
      type: 'parts';
      /** Fields, or with an empty path, whole objects. */
      parts: Array<Pick<Difference, 'resource' | 'path'>>;
      /** Set if every field that this manager writes in those objects is meant. */
      manager?: string;
    };

/** @public */
export type HoldPlan =
  | { state: 'held' }
  | {
      state: 'ready';
      write: ObjectPatch;
      /** Stored before the write, and given to `release`, perhaps by a later version. It must hold no secret. */
      saved: JsonMap;
    }
  | {
      state: 'blocked';
      /** Such as what would undo the write. */
      reason: string;
      /** What to commit, where that differs from the deployer's `snippet`. */
      snippet?: string;
    };
