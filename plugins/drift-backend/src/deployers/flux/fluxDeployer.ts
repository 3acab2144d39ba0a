import type { DriftDeployer } from 'backstage-plugin-drift-node';
import { fluxHolds, removesAddedField } from './holds';
import { fluxSnippet } from './snippets';

// Flux keeps what this manager sets on the objects that it applies.
const MANAGER = 'flux-client-side-apply';
const REQUESTED_AT = 'reconcile.fluxcd.io/requestedAt';

export const fluxDeployer: DriftDeployer = {
  kinds: [
    'kustomize.toolkit.fluxcd.io/Kustomization',
    'helm.toolkit.fluxcd.io/HelmRelease',
  ],

  sync(live) {
    const now = new Date().toISOString();
    const annotations = {
      [REQUESTED_AT]: now,
      // Unforced, Helm upgrades only when the chart or its values have changed.
      'reconcile.fluxcd.io/forceAt':
        live.kind === 'HelmRelease' ? now : undefined,
    };
    return { live, patch: { metadata: { annotations } }, manager: MANAGER };
  },

  removesAddedField,
  holds: fluxHolds,
  lookAgain: resource => [
    {
      resource,
      at: ['metadata', 'annotations', REQUESTED_AT],
      value: new Date().toISOString(),
    },
  ],
  snippet: fluxSnippet,
};
