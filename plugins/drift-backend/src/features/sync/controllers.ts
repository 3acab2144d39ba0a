import {
  type Json,
  type JsonMap,
  type Manifest,
  type ObjectWrite,
  CannotWrite,
  formatResource,
  readObject,
} from 'backstage-plugin-drift-engine';
import type { DeployerAddress } from '../../model/pushedPause';
import { isArgo } from '../../model/pushedPause';
import type { Clusters } from '../../services/clusters/Clusters';

/** Where a pause goes, and the value that stands for one. Null is an absent field. */
export function pauseFieldOf(address: DeployerAddress) {
  return isArgo(address)
    ? // `enabled: false` needs Argo CD 3.1, and `selfHeal: false` still syncs new commits.
      { path: ['spec', 'syncPolicy', 'automated'], paused: null }
    : { path: ['spec', 'suspend'], paused: true };
}

export const nest = (path: string[], value: Json): JsonMap =>
  path.reduceRight<Json>((inner, key) => ({ [key]: inner }), value) as JsonMap;

/** An Application, Kustomization or HelmRelease as it is now. */
export interface DeployerObject {
  live: Manifest;
  patching(patch: JsonMap): ObjectWrite;
}

export async function readInCluster(
  clusters: Clusters,
  { cluster = '', apiVersion, kind, namespace, name }: DeployerAddress,
) {
  const { client, discovery } = clusters.get(cluster);
  const resource = { apiVersion, kind, namespace, name };
  const type = await discovery.findType(apiVersion, kind);
  const live = type && (await readObject(client, { resource, type }));
  return type && live && { resource, type, live };
}

/** Undefined if it is gone. */
export async function readDeployer(
  clusters: Clusters,
  address: DeployerAddress,
): Promise<DeployerObject | undefined> {
  const found = await readInCluster(clusters, address);
  // Flux keeps what this manager sets on the objects that it applies.
  const manager = isArgo(address) ? undefined : 'flux-client-side-apply';
  return (
    found && {
      live: found.live,
      patching: patch => ({ ...found, action: 'update', manager, patch }),
    }
  );
}

export const gone = (address: DeployerAddress) =>
  new CannotWrite(`${formatResource(address)} no longer exists`, 'changed');
