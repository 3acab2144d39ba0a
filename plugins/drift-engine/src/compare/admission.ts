import {
  type Json,
  type JsonMap,
  get,
  getList,
  getString,
  isEqual,
  isMap,
} from '../model/json';
import { type Mismatch, ancestry } from './site';

const NODE_CONDITION =
  /^node\.kubernetes\.io\/(not-ready|unreachable|memory-pressure)$/;

/** A live Pod without what the server merges into atomic values, whose parts have no owners of their own. */
export function withoutAdmittedValues(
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
  const spec = withoutLabelKeyExpressions(livePod.spec) as JsonMap;
  return { ...livePod, spec: { ...spec, tolerations } };
}

/** `matchLabelKeys` and `mismatchLabelKeys` become expressions of the selector beside them. */
function withoutLabelKeyExpressions(value: Json | undefined): Json {
  if (Array.isArray(value)) return value.map(withoutLabelKeyExpressions);
  if (!isMap(value)) return value ?? null;
  if (!isMap(value.labelSelector)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, child]) => [
        key,
        withoutLabelKeyExpressions(child),
      ]),
    );
  }
  const keys = [
    ...getList(value, 'matchLabelKeys'),
    ...getList(value, 'mismatchLabelKeys'),
  ];
  const matchExpressions = getList(
    value.labelSelector,
    'matchExpressions',
  ).filter(expression => !keys.includes(get(expression, 'key') ?? null));
  return {
    ...value,
    labelSelector: { ...value.labelSelector, matchExpressions },
  };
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
