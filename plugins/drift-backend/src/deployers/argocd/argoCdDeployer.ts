import {
  type ArgoInstance,
  type Json,
  ArgoApi,
  CannotWrite,
  get,
  getList,
} from 'backstage-plugin-drift-engine';
import { type DriftDeployer, PauseField } from 'backstage-plugin-drift-node';
import { findPauseObstacle } from './pauseObstacle';
import { argoCdSnippet } from './snippets';

// `enabled: false` needs Argo CD 3.1, and `selfHeal: false` still syncs new commits.
const AUTO_SYNC = new PauseField(['spec', 'syncPolicy', 'automated'], null);

export function createArgoCdDeployer(instances: ArgoInstance[]): DriftDeployer {
  return {
    kinds: ['argoproj.io/Application'],

    sync(live, { actor, revision, prune }) {
      if (get(live, 'operation'))
        throw new CannotWrite(
          'Argo CD is running another operation',
          'changed',
        );
      const sync = {
        revision: hasSourceList(live) ? undefined : revision,
        prune,
        // The controller reads only the operation's options.
        syncOptions: get(live, 'spec', 'syncPolicy', 'syncOptions'),
      };
      const patch = {
        operation: { initiatedBy: { username: actor }, sync },
        // Otherwise the controller resumes the last sync, and takes its hooks and objects as done.
        status: { operationState: null },
      };
      return { live, patch };
    },

    async prepareSyncCall({ instance, name, namespace }, { revision, prune }) {
      const configured = instances.find(one => one.name === instance);
      if (!configured) return undefined;
      const api = new ArgoApi(configured);
      const [app] = await api.listApplications({ name, namespace });
      return () =>
        api.sync(
          { name, namespace },
          { prune, revision: apiTakesRevision(app) ? revision : undefined },
        );
    },

    removesAddedField: (_address, manager) => /^(argocd-|helm)/.test(manager),

    async hold(live, scope, read) {
      if (scope.type !== 'deployment')
        return {
          state: 'blocked',
          reason: 'Drift pauses only a whole Application',
        };
      if (AUTO_SYNC.isPaused(live)) return { state: 'held' };
      return (await findPauseObstacle(live, read)) ?? AUTO_SYNC.pause(live);
    },

    release: async (address, saved, read) =>
      AUTO_SYNC.restore(await read(address), saved),

    snippet: argoCdSnippet,
  };
}

function hasSourceList(app: Json | undefined): boolean {
  return getList(app, 'spec', 'sources').length > 0;
}

/** Under auto-sync the API refuses a revision, and a newer commit would be deployed anyway. */
function apiTakesRevision(app: Json | undefined): boolean {
  const automated = get(app, 'spec', 'syncPolicy', 'automated');
  const isAutomated = automated && get(automated, 'enabled') !== false;
  return !isAutomated && !hasSourceList(app);
}
