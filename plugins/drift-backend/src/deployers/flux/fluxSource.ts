import { refOf } from 'backstage-plugin-drift-engine';
import type { DriftSource } from 'backstage-plugin-drift-node';
import { FluxCluster } from './FluxCluster';
import {
  type FluxSpec,
  KUBERNETES_ID,
  findFluxTargets,
} from './findFluxTargets';
import { loadHelmRelease } from './loadHelmRelease';
import { loadKustomization } from './loadKustomization';
import { deployedWithoutSecrets } from './secretAddresses';
import { namespacesVouchedBy } from './vouched';

/** The Kustomizations and HelmReleases that carry the entity's Kubernetes id as a label. */
export const fluxSource: DriftSource<FluxSpec> = {
  type: 'flux',
  annotations: [KUBERNETES_ID],
  findTargets: findFluxTargets,
  async load(target, context) {
    const cluster = new FluxCluster(context, target.cluster);
    const load =
      target.spec.kind === 'Kustomization'
        ? loadKustomization
        : loadHelmRelease;
    const object = await cluster.require(target.spec);
    context.vouchFor({
      repositories: target.source ? [target.source.repository] : [],
      namespaces: namespacesVouchedBy(object),
    });
    const loaded = await load(object, cluster, context);
    const desired = {
      ...loaded.desired,
      // Used or not, since an earlier commit may have used them.
      sensitive: [
        ...(loaded.desired.sensitive ?? []),
        ...[...cluster.secretsRead.values()].flat(),
      ],
      readsSecrets: cluster.secretsRead.size > 0,
    };
    return {
      ...loaded,
      deployer: loaded.deployer && {
        ...loaded.deployer,
        resource: { ...refOf(object), cluster: target.cluster },
      },
      desired: {
        ...desired,
        deployed: deployedWithoutSecrets(desired, target.namespace),
      },
    };
  },
};
