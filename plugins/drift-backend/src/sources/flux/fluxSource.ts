import type { DriftSource } from 'backstage-plugin-drift-node';
import { FluxCluster } from './FluxCluster';
import {
  type FluxSpec,
  KUBERNETES_ID,
  findFluxTargets,
} from './findFluxTargets';
import { loadHelmRelease } from './loadHelmRelease';
import { loadKustomization } from './loadKustomization';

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
    return load(await cluster.require(target.spec), cluster, context);
  },
};
