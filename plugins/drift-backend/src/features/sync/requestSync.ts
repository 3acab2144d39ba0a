import type { RootConfigService } from '@backstage/backend-plugin-api';
import {
  type Json,
  type JsonMap,
  type Manifest,
  CannotWrite,
  ClusterError,
  get,
  getList,
  messageOf,
} from 'backstage-plugin-drift-engine';
import { ArgoApi, ArgoRefusal } from '../../deployers/argocd/api/ArgoApi';
import { readArgoSettings } from '../../deployers/argocd/settings';
import type { DeployerAddress } from '../../model/pushedPause';
import { isArgo } from '../../model/pushedPause';
import type { Clusters } from '../../services/clusters/Clusters';
import type { Order, Writer } from '../../services/writes/Writer';
import { gone, readDeployer } from './controllers';

/** Through Argo CD's API, or by a write to the controller's own object. */
export async function requestSync(
  {
    clusters,
    config,
    writer,
  }: { clusters: Clusters; config: RootConfigService; writer: Writer },
  address: DeployerAddress,
  order: Order,
  prune: boolean,
): Promise<void> {
  const { cluster, instance, ...resource } = address;
  const api = readArgoSettings(config).instances.find(
    one => one.name === instance,
  );
  if (api) {
    const argo = new ArgoApi(api);
    const { name, namespace } = resource;
    const [app] = await argo.listApplications({ name, namespace });
    const revision = takesRevision(app) ? order.revision : undefined;
    await writer.record({ ...order, action: 'update', resource }, {}, () =>
      argo.sync(resource, { prune, revision }).then(
        () => ({}),
        error => {
          if (error instanceof ArgoRefusal)
            throw new CannotWrite(error.message);
          throw new ClusterError(
            `${messageOf(error)}. The sync may have begun.`,
          );
        },
      ),
    );
    return;
  }
  const object = await readDeployer(clusters, address);
  if (!object || !cluster) throw gone(address);
  const patch = requestPatch(address, object.live, { ...order, prune });
  await writer.write({ ...order, cluster }, object.patching(patch));
}

/** Under auto-sync the API refuses a revision, and a newer commit would be deployed anyway. */
function takesRevision(app: Json | undefined): boolean {
  const automated = get(app, 'spec', 'syncPolicy', 'automated');
  const isAutomated = automated && get(automated, 'enabled') !== false;
  return !isAutomated && !getList(app, 'spec', 'sources').length;
}

function requestPatch(
  address: DeployerAddress,
  live: Manifest,
  {
    actor,
    revision,
    prune,
  }: { actor: string; revision?: string; prune: boolean },
): JsonMap {
  if (!isArgo(address)) {
    const now = new Date().toISOString();
    const annotations = {
      'reconcile.fluxcd.io/requestedAt': now,
      // Unforced, Helm upgrades only when the chart or its values have changed.
      'reconcile.fluxcd.io/forceAt':
        address.kind === 'HelmRelease' ? now : undefined,
    };
    return { metadata: { annotations } };
  }
  if (get(live, 'operation'))
    throw new CannotWrite('Argo CD is running another operation', 'changed');
  const sync = {
    revision: getList(live, 'spec', 'sources').length ? undefined : revision,
    prune,
    // The controller reads only the operation's options.
    syncOptions: get(live, 'spec', 'syncPolicy', 'syncOptions'),
  };
  return {
    operation: { initiatedBy: { username: actor }, sync },
    // Otherwise the controller resumes the last sync, and takes its hooks and objects as done.
    status: { operationState: null },
  };
}
