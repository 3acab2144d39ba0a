import {
  type ObjectWrite,
  CannotWrite,
  formatResource,
  messageOf,
  readObject,
  refOf,
} from 'backstage-plugin-drift-engine';
import type {
  DeploymentAddress,
  ObjectPatch,
  ReadObject,
} from 'backstage-plugin-drift-node';
import type { Deployers } from '../../model/Deployers';
import { UnprocessableError } from '../../model/errors';
import type { Cluster, Clusters } from '../clusters/Clusters';

/** Reads past the watches, since a write is about to rest on the answer. */
export function directReader({ client, discovery }: Cluster): ReadObject {
  return async ({ apiVersion, kind, namespace, name }) => {
    const type = await discovery.findType(apiVersion, kind);
    const resource = { apiVersion, kind, namespace, name };
    return type && readObject(client, { resource, type });
  };
}

export interface DeployerServices {
  clusters: Clusters;
  deployers: Deployers;
}

export const unreachable = (address: DeploymentAddress) =>
  new CannotWrite(
    `Drift does not know which cluster has ${formatResource(address)}`,
  );

/** Reads in the deployment's cluster, or else through its deployer's API. */
export function readerFor(
  { clusters, deployers }: DeployerServices,
  address: DeploymentAddress,
): ReadObject {
  if (address.cluster) return directReader(clusters.get(address.cluster));
  return (
    deployers.of(address)?.connect?.(address)?.read ??
    (() => Promise.reject(unreachable(address)))
  );
}

/** What a deployer's own rules forbid a person, such as a sync in a deny window, Drift does not do for them. */
export async function requireOpen(
  services: DeployerServices,
  address: DeploymentAddress | undefined,
): Promise<void> {
  const reason =
    address &&
    (await services.deployers
      .of(address)
      ?.whyClosed?.(address, readerFor(services, address), new Date())
      .catch(
        error =>
          `Drift cannot tell whether ${formatResource(address)} may be changed now. ${messageOf(error)}`,
      ));
  if (reason) throw new UnprocessableError(reason);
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
