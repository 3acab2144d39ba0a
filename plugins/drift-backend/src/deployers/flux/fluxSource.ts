import {
  FluxCluster,
  describeFluxSource,
  loadFluxObject,
} from 'backstage-plugin-drift-engine';
import type { DriftSource } from 'backstage-plugin-drift-node';
import {
  type FluxSpec,
  KUBERNETES_ID,
  findFluxTargets,
} from './findFluxTargets';
import {
  destinationsOf,
  namespacesVouchedBy,
  vouchesForItsHost,
} from './vouched';

/** The Kustomizations and HelmReleases that carry the entity's Kubernetes id as a label. */
export const fluxSource: DriftSource<FluxSpec> = {
  type: 'flux',
  annotations: [KUBERNETES_ID],
  findTargets: findFluxTargets,
  async load(target, context) {
    const cluster = new FluxCluster(context, target.spec.home);
    const object = await cluster.require(target.spec);
    const source = await describeFluxSource(cluster, object);
    context.vouchFor({
      repositories:
        source && cluster.sourcesRead.every(vouchesForItsHost)
          ? [source.repository]
          : [],
      namespaces: namespacesVouchedBy(object),
    });
    // Before the render, which reads Secrets and ConfigMaps and may quote them in an error.
    if (source) context.authorize(source.repository);
    for (const destination of destinationsOf(object))
      await context.requireClaim(destination);
    return {
      ...(await loadFluxObject(
        object,
        cluster,
        context,
        new FluxCluster(context, target.cluster),
      )),
      sourceType: 'flux',
    };
  },
};
