import { FluxCluster, loadFluxObject } from 'backstage-plugin-drift-engine';
import type { DriftSource } from 'backstage-plugin-drift-node';
import {
  type FluxSpec,
  KUBERNETES_ID,
  findFluxTargets,
} from './findFluxTargets';
import { namespacesVouchedBy } from './vouched';

/** The Kustomizations and HelmReleases that carry the entity's Kubernetes id as a label. */
export const fluxSource: DriftSource<FluxSpec> = {
  type: 'flux',
  annotations: [KUBERNETES_ID],
  findTargets: findFluxTargets,
  async load(target, context) {
    const cluster = new FluxCluster(context, target.cluster);

    const object = await cluster.require(target.spec);
    context.vouchFor({
      repositories: target.source ? [target.source.repository] : [],
      namespaces: namespacesVouchedBy(object),
    });
    return {
      ...(await loadFluxObject(object, cluster, context)),
      sourceType: 'flux',
    };
  },
};
