import { CannotWrite, formatResource } from 'backstage-plugin-drift-engine';
import type {
  DeploymentAddress,
  DriftDeployer,
} from 'backstage-plugin-drift-node';
import type { Clusters } from '../../services/clusters/Clusters';
import {
  directReader,
  toObjectWrite,
  unreachable,
} from '../../services/writes/deployerWrites';
import type { Order, Writer } from '../../services/writes/Writer';

/** Through the deployer's API, or by a write to its own object. */
export async function requestSync(
  { clusters, writer }: { clusters: Clusters; writer: Writer },
  {
    deployer,
    address,
    prune,
  }: { deployer: DriftDeployer; address: DeploymentAddress; prune: boolean },
  order: Order,
): Promise<void> {
  const { cluster, instance, ...resource } = address;
  const options = { actor: order.actor, revision: order.revision, prune };
  const call = await deployer.prepareSyncCall?.(address, options);
  if (call) {
    await writer.record({ ...order, action: 'update', resource }, {}, () =>
      call().then(() => ({})),
    );
    return;
  }
  if (!cluster) throw unreachable(address);
  const home = clusters.get(cluster);
  const live = await directReader(home)(address);
  if (!live)
    throw new CannotWrite(
      `${formatResource(address)} no longer exists`,
      'changed',
    );
  await writer.write(
    { ...order, cluster },
    await toObjectWrite(home, deployer.sync(live, options)),
  );
}
