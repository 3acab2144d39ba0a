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

/** The autoscaler in charge of the live count. A count of zero turns a plain HPA off. */
export function autoscalerInCharge(
  workload: Manifest,
  autoscalers: Iterable<Manifest>,
): Manifest | undefined {
  const isZero = !get(workload, 'spec', 'replicas');
  return [...autoscalers].find(
    autoscaler =>
      targets(autoscaler, workload) && (!isZero || canScaleToZero(autoscaler)),
  );
}
