import { type Manifest, get, getList } from 'backstage-plugin-drift-engine';
import { type DriftDeployer, PauseField } from 'backstage-plugin-drift-node';
import { fluxSnippet } from './snippets';

// Flux keeps what this manager sets on the objects that it applies.
const MANAGER = 'flux-client-side-apply';
const SUSPEND = new PauseField(['spec', 'suspend'], true, MANAGER);

export const fluxDeployer: DriftDeployer = {
  kinds: [
    'kustomize.toolkit.fluxcd.io/Kustomization',
    'helm.toolkit.fluxcd.io/HelmRelease',
  ],

  sync(live) {
    const now = new Date().toISOString();
    const annotations = {
      'reconcile.fluxcd.io/requestedAt': now,
      // Unforced, Helm upgrades only when the chart or its values have changed.
      'reconcile.fluxcd.io/forceAt':
        live.kind === 'HelmRelease' ? now : undefined,
    };
    return { live, patch: { metadata: { annotations } }, manager: MANAGER };
  },

  removesAddedField: ({ kind }, manager) =>
    (kind === 'HelmRelease' ? /^helm/ : /^(kubectl|kustomize-controller)/).test(
      manager,
    ),

  async hold(live, scope) {
    if (scope.type !== 'deployment')
      return {
        state: 'blocked',
        reason: `Drift pauses only a whole ${live.kind}`,
      };
    if (SUSPEND.isPaused(live)) return { state: 'held' };
    return isSuspendApplied(live)
      ? {
          state: 'blocked',
          reason: 'Git declares its spec.suspend, and would reset it',
        }
      : SUSPEND.pause(live);
  },

  release: async (address, saved, read) =>
    SUSPEND.restore(await read(address), saved),

  snippet: fluxSnippet,
};

function isSuspendApplied(live: Manifest): boolean {
  return getList(live, 'metadata', 'managedFields').some(
    entry =>
      get(entry, 'operation') === 'Apply' &&
      get(entry, 'fieldsV1', 'f:spec', 'f:suspend'),
  );
}
