import {
  type ObjectWrite,
  CannotWrite,
  readObject,
  refOf,
} from 'backstage-plugin-drift-engine';
import type { ObjectPatch, ReadObject } from 'backstage-plugin-drift-node';
import type { Cluster } from '../clusters/Clusters';

/** Reads past the watches, since a write is about to rest on the answer. */
export function directReader({ client, discovery }: Cluster): ReadObject {
  return async ({ apiVersion, kind, namespace, name }) => {
    const type = await discovery.findType(apiVersion, kind);
    const resource = { apiVersion, kind, namespace, name };
    return type && readObject(client, { resource, type });
  };
}

/** What a deployer has described, in the form that the Writer takes. */
export async function toObjectWrite(
  { discovery }: Cluster,
  { live, patch, manager }: ObjectPatch,
): Promise<ObjectWrite> {
  const type = await discovery.findType(live.apiVersion, live.kind);
  if (!type)
    throw new CannotWrite(`The cluster does not serve ${live.kind}`, 'blocked');
  return {
    action: 'update',
    resource: refOf(live),
    type,
    live,
    patch,
    manager,
  };
}
