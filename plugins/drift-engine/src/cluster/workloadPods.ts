import { type Json, get, getList, getString, isMap } from '../model/json';
import { type Manifest, groupKindOf } from '../model/manifest';
import type { ClusterClient } from './client';

const MOST_ITEMS = 500;

const OWN_PODS = [
  'ReplicationController',
  'apps/DaemonSet',
  'apps/ReplicaSet',
  'apps/StatefulSet',
  'batch/Job',
];
const OWN_REPLICA_SETS = ['apps/Deployment', 'argoproj.io/Rollout'];

export const isWorkload = (live: Manifest) =>
  [...OWN_PODS, ...OWN_REPLICA_SETS].includes(groupKindOf(live));

function formatRequirement(requirement: Json): string {
  const key = getString(requirement, 'key') ?? '';
  const operator = getString(requirement, 'operator') ?? '';
  if (operator === 'Exists') return key;
  if (operator === 'DoesNotExist') return `!${key}`;
  return `${key} ${operator.toLowerCase()} (${getList(requirement, 'values').join()})`;
}

function selectorOf(workload: Manifest): string {
  const selector = get(workload, 'spec', 'selector');
  const labels =
    workload.kind === 'ReplicationController'
      ? selector
      : get(selector, 'matchLabels');
  return [
    ...Object.entries(isMap(labels) ? labels : {}).map(
      ([key, value]) => `${key}=${value}`,
    ),
    ...getList(selector, 'matchExpressions').map(formatRequirement),
  ].join();
}

const ownedBy = (owners: Manifest[]) => (object: Manifest) =>
  getList(object, 'metadata', 'ownerReferences').some(reference =>
    owners.some(({ metadata }) => metadata.uid === get(reference, 'uid')),
  );

/** The pods that a workload selects and owns, in its own namespace. */
export async function listWorkloadPods(
  client: ClusterClient,
  workload: Manifest,
): Promise<Manifest[]> {
  const { namespace } = workload.metadata;
  const labelSelector = selectorOf(workload);
  if (!namespace || !labelSelector) return [];
  const query = new URLSearchParams({ labelSelector, limit: `${MOST_ITEMS}` });
  const list = async (api: string, plural: string) =>
    getList(
      await client.get(
        `${api}/namespaces/${encodeURIComponent(namespace)}/${plural}?${query}`,
      ),
      'items',
    ) as Manifest[];

  const pods = await list('/api/v1', 'pods');
  const owners =
    pods.length && OWN_REPLICA_SETS.includes(groupKindOf(workload))
      ? (await list('/apis/apps/v1', 'replicasets')).filter(ownedBy([workload]))
      : [workload];
  return pods.filter(ownedBy(owners));
}
