import type { Deployer } from 'backstage-plugin-drift-common/model';
import { get, getList, getString } from '../model/json';
import type { Manifest, ResourceRef } from '../model/manifest';
import { titleOf } from './FluxCluster';

const RBAC_KINDS = /^(Cluster)?Role(Binding)?$/;

export const conditionOf = (object: Manifest, type: string) =>
  getList(object, 'status', 'conditions').find(
    condition => get(condition, 'type') === type,
  );

/** Flux's messages are left out: they may quote a value from a Secret. */
export function describeState(
  object: Manifest,
  isSourceSuspended = false,
): Pick<Deployer, 'name' | 'object' | 'sync' | 'settings' | 'lastSync'> {
  const drifted = get(conditionOf(object, 'Drifted'), 'status') === 'True';
  return {
    name: 'Flux',
    object: titleOf(object),
    sync: `${readiness(object)}${drifted ? ', Drifted' : ''}`,
    lastSync: lastSyncOf(object),
    settings: [
      {
        name: 'Suspended',
        value: get(object, 'spec', 'suspend') ? 'yes' : 'no',
      },
      ...(isSourceSuspended
        ? [{ name: 'Source suspended', value: 'yes' }]
        : []),
    ],
  };
}

const PHASES: Record<string, string> = { True: 'Succeeded', False: 'Failed' };

function lastSyncOf(object: Manifest): Deployer['lastSync'] {
  const ready = conditionOf(object, 'Ready');
  const at = getString(ready, 'lastTransitionTime');
  if (!at) return undefined;
  const phase = PHASES[getString(ready, 'status') ?? ''] ?? 'Running';
  return { phase, message: getString(ready, 'reason') ?? '', at };
}

/** Whether its last run worked, and was for its present spec. */
export const isReconciled = (object: Manifest) => readiness(object) === 'Ready';

function readiness(object: Manifest): string {
  const ready = conditionOf(object, 'Ready');
  const observed =
    get(ready, 'observedGeneration') ??
    get(object, 'status', 'observedGeneration');
  if (
    !ready ||
    (observed !== undefined && observed !== object.metadata.generation)
  )
    return 'Not reconciled yet';
  const status = get(ready, 'status');
  if (status === 'True') return 'Ready';
  const reason = getString(ready, 'reason') ?? 'no reason given';
  return `${status === 'False' ? 'Not ready' : 'Reconciling'} (${reason})`;
}

/** Undefined if Flux keeps none. An id is `namespace_name_group_Kind`, and only the name may hold `_`. */
export function readFluxInventory(object: Manifest): ResourceRef[] | undefined {
  if (!get(object, 'status', 'inventory')) return undefined;
  return getList(object, 'status', 'inventory', 'entries').flatMap(entry => {
    const [, namespace, name, group, kind] =
      /^([^_]*)_(.+)_([^_]*)_([^_]+)$/.exec(getString(entry, 'id') ?? '') ?? [];
    const version = getString(entry, 'v');
    if (!kind || !version) return [];
    const isRbac =
      group === 'rbac.authorization.k8s.io' && RBAC_KINDS.test(kind);
    return {
      apiVersion: group ? `${group}/${version}` : version,
      kind,
      ...(namespace && { namespace }),
      name: isRbac ? name.replaceAll('__', ':') : name,
    };
  });
}
