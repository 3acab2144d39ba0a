import { type JsonMap, get, getList, getString, isEqual } from '../model/json';
import { type Mismatch, ancestry } from './site';

const NODE_CONDITION =
  /^node\.kubernetes\.io\/(not-ready|unreachable|memory-pressure)$/;

/** Admission appends to a Pod's tolerations, a list whose items have no owners of their own. */
export function withoutAdmittedTolerations(
  livePod: JsonMap,
  desiredPod: JsonMap,
): JsonMap {
  const declared = getList(desiredPod, 'spec', 'tolerations');
  const tolerations = getList(livePod, 'spec', 'tolerations').filter(
    toleration =>
      get(toleration, 'operator') !== 'Exists' ||
      !NODE_CONDITION.test(getString(toleration, 'key') ?? '') ||
      declared.some(own =>
        ['key', 'effect'].every(field =>
          isEqual(get(own, field), get(toleration, field)),
        ),
      ),
  );
  return { ...livePod, spec: { ...(livePod.spec as JsonMap), tolerations } };
}

/** A runtime class merges its scheduling into two atomic fields, which stay with the Pod's creator. */
export function couldComeFromRuntimeClass({
  site,
  type,
  desired,
  live,
}: Mismatch): boolean {
  const { liveObject } = site;
  if (liveObject.kind !== 'Pod' || !get(liveObject, 'spec', 'runtimeClassName'))
    return false;
  const field = ancestry(site)[1]?.qualifiedField;
  if (field === 'PodSpec.nodeSelector') return type === 'added';
  return (
    field === 'PodSpec.tolerations' &&
    Array.isArray(desired) &&
    Array.isArray(live) &&
    desired.every(own => live.some(other => isEqual(own, other)))
  );
}
