import { type Json, get, getList, getString } from '../model/json';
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

function canScaleToZero(autoscaler: Manifest): boolean {
  const isKeda = (object: Json) => get(object, 'kind') === 'ScaledObject';
  if (isKeda(autoscaler)) {
    return (
      !get(autoscaler, 'spec', 'minReplicaCount') ||
      get(autoscaler, 'spec', 'idleReplicaCount') === 0 ||
      get(
        autoscaler,
        'metadata',
        'annotations',
        'autoscaling.keda.sh/paused-replicas',
      ) === '0'
    );
  }
  return (
    get(autoscaler, 'spec', 'minReplicas') === 0 ||
    getList(autoscaler, 'metadata', 'ownerReferences').some(isKeda)
  );
}

export interface Autoscaler {
  /** `Kind/name`. */
  name: string;
  /** A count of zero turns a plain HPA off, so it is not the HPA's doing. */
  scalesToZero: boolean;
}

export function autoscalerInCharge(
  workload: Manifest,
  candidates: Manifest[],
): Autoscaler | undefined {
  const autoscalers = candidates.filter(candidate =>
    targets(candidate, workload),
  );
  const toZero = autoscalers.find(canScaleToZero);
  const chosen = toZero ?? autoscalers.at(0);
  return (
    chosen && {
      name: `${chosen.kind}/${chosen.metadata.name}`,
      scalesToZero: Boolean(toZero),
    }
  );
}
