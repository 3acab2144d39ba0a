import { get, getList, getString } from '../model/json';
import { type Manifest, groupOf } from '../model/manifest';

/** The kinds whose objects take over a workload's `replicas`. */
export const AUTOSCALER_KINDS = [
  { apiVersion: 'autoscaling/v2', kind: 'HorizontalPodAutoscaler' },
  { apiVersion: 'keda.sh/v1alpha1', kind: 'ScaledObject' },
];

function targets(autoscaler: Manifest, workload: Manifest): boolean {
  const ref = get(autoscaler, 'spec', 'scaleTargetRef');
  const apiVersion = getString(ref, 'apiVersion');
  return (
    getString(ref, 'name') === workload.metadata.name &&
    // KEDA assumes a Deployment.
    (getString(ref, 'kind') ?? 'Deployment') === workload.kind &&
    (!apiVersion || groupOf(apiVersion) === groupOf(workload.apiVersion))
  );
}

const isKedas = (metadata: Manifest['metadata']) =>
  getList(metadata, 'ownerReferences').some(
    owner => get(owner, 'kind') === 'ScaledObject',
  );

export interface Autoscaler {
  /** `Kind/name`. */
  name: string;
  /** Whether a count is within its bounds. */
  allows(count: number): boolean;
}

export function describeAutoscaler({
  kind,
  metadata,
  spec,
}: Manifest): Autoscaler {
  const number = (key: string, fallback: number) =>
    Number(get(spec, key) ?? fallback);
  const [least, most] =
    kind === 'ScaledObject'
      ? [number('minReplicaCount', 0), number('maxReplicaCount', 100)]
      : [number('minReplicas', 1), number('maxReplicas', Infinity)];
  const resting = [
    get(spec, 'idleReplicaCount'),
    get(metadata, 'annotations', 'autoscaling.keda.sh/paused-replicas'),
    // KEDA itself scales to zero, past the HPA that it has made.
    isKedas(metadata) ? 0 : undefined,
  ].map(Number);
  return {
    name: `${kind}/${metadata.name}`,
    allows: count =>
      (count >= least && count <= most) || resting.includes(count),
  };
}

/** KEDA's HPA only stands in for a ScaledObject that cannot be read. */
export function autoscalersFor(workload: Manifest, candidates: Manifest[]) {
  const found = candidates.filter(candidate => targets(candidate, workload));
  return found.some(({ kind }) => kind === 'ScaledObject')
    ? found.filter(({ metadata }) => !isKedas(metadata))
    : found;
}
