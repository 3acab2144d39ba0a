import {
  type ArgoInstance,
  type Json,
  ArgoApi,
  CannotWrite,
  get,
  getList,
} from 'backstage-plugin-drift-engine';
import type {
  DeploymentAddress,
  DriftDeployer,
} from 'backstage-plugin-drift-node';
import { argoCdHolds, removesAddedField } from './holds';
import { argoCdSnippet } from './snippets';
import { readWindows, whyWindowsForbid } from './syncWindows';

export function createArgoCdDeployer(instances: ArgoInstance[]): DriftDeployer {
  const apis = instances.map(instance => new ArgoApi(instance));
  const apiOf = ({ instance }: DeploymentAddress) =>
    apis.find(({ name }) => name === instance);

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

    async prepareSyncCall(address, { revision, prune }) {
      const { name, namespace } = address;
      const api = apiOf(address);
      if (!api) return undefined;
      const [app] = await api.listApplications({ name, namespace });
      return () =>
        api.sync(
          { name, namespace },
          { prune, revision: apiTakesRevision(app) ? revision : undefined },
        );
    },

    connect(address) {
      const api = apiOf(address);
      return (
        api && {
          read: resource => api.readObject(resource),
          update: (live, next) => api.updateObject(live, next),
        }
      );
    },

    async whyClosed(address, read, now) {
      const windows = await (apiOf(address)?.readSyncWindows(address) ??
        readWindows(address, read, now));
      return whyWindowsForbid(windows);
    },

    removesAddedField: (_address, manager) => removesAddedField(manager),
    holds: (live, scope, read) =>
      argoCdHolds(live, scope, read, apis.length > 0),
    lookAgain: resource => [
      {
        resource,
        at: ['metadata', 'annotations', 'argocd.argoproj.io/refresh'],
        value: 'normal',
      },
    ],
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
