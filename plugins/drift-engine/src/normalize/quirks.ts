import {
  type Json,
  type JsonMap,
  getList,
  getString,
  isEmpty,
  isMap,
  parseJson,
} from '../model/json';
import { type Manifest, groupKindOf } from '../model/manifest';

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/**
 * What a client-side apply last sent.
 *
 * @public
 */
export function lastAppliedOf(live: Json): Json {
  try {
    return parseJson(
      getString(live, 'metadata', 'annotations', LAST_APPLIED) ?? 'null',
    );
  } catch {
    // Anyone can overwrite the annotation; then it is no evidence.
    return null;
  }
}

const SERVER_METADATA = [
  ...[
    'creationTimestamp',
    'deletionGracePeriodSeconds',
    'deletionTimestamp',
    'generateName',
    'generation',
  ],
  ...[
    'managedFields',
    'name',
    'namespace',
    'resourceVersion',
    'selfLink',
    'uid',
  ],
];

const BOOKKEEPING_ANNOTATIONS = [
  LAST_APPLIED,
  'autoscaling.alpha.kubernetes.io/conditions',
  'autoscaling.alpha.kubernetes.io/current-metrics',
  'deployment.kubernetes.io/revision',
  'deprecated.daemonset.template.generation',
  // Requests to a deployer, and its memory of the messages that it sent.
  'argocd.argoproj.io/application-set-refresh',
  'argocd.argoproj.io/hydrate',
  'argocd.argoproj.io/refresh',
  'notified.notifications.argoproj.io',
  'reconcile.fluxcd.io/forceAt',
  'reconcile.fluxcd.io/requestedAt',
  'reconcile.fluxcd.io/resetAt',
];

const POD_TEMPLATES = [
  ['spec', 'template'],
  ['spec', 'jobTemplate', 'spec', 'template'],
  ['template'],
];

/** A copy in which `change` has replaced the map at `path`, if there is one. */
function update(
  value: JsonMap,
  path: string[],
  change: (map: JsonMap) => JsonMap,
): JsonMap {
  if (!path.length) return change(value);
  const child = value[path[0]];
  return isMap(child)
    ? { ...value, [path[0]]: update(child, path.slice(1), change) }
    : value;
}

const without = (keys: string[]) => (map: JsonMap) =>
  Object.fromEntries(
    Object.entries(map).filter(([key]) => !keys.includes(key)),
  );

function mapValues(
  map: Json | undefined,
  change: (value: Json) => Json,
): JsonMap {
  return isMap(map)
    ? Object.fromEntries(
        Object.entries(map).map(([key, value]) => [key, change(value ?? '')]),
      )
    : {};
}

/** `stringData` is write-only: the server folds it into `data`. */
function foldStringData({ stringData, data, ...secret }: JsonMap): JsonMap {
  const encoded = mapValues(stringData, text =>
    Buffer.from(String(text)).toString('base64'),
  );
  return {
    ...secret,
    data: { ...mapValues(data, value => value), ...encoded },
  };
}

/** The server mirrors `serviceAccountName` and its old alias into each other. */
function foldServiceAccountAlias({
  serviceAccount,
  ...podSpec
}: JsonMap): JsonMap {
  return {
    ...podSpec,
    serviceAccountName: podSpec.serviceAccountName || serviceAccount,
  };
}

/** The server gives each claim template the type and status of a claim. */
function trimClaimTemplates(spec: JsonMap): JsonMap {
  const trim = without(['apiVersion', 'kind', 'status']);
  const templates = getList(spec, 'volumeClaimTemplates');
  return {
    ...spec,
    volumeClaimTemplates: templates.map(claim =>
      isMap(claim) ? trim(claim) : claim,
    ),
  };
}

/** The server discards affinity settings that the affinity leaves unused. */
function dropUnusedAffinityConfig(spec: JsonMap): JsonMap {
  return spec.sessionAffinity === 'ClientIP'
    ? spec
    : without(['sessionAffinityConfig'])(spec);
}

// Here, empty means something else than absent.
const MEANT_WHEN_EMPTY = [
  'automated',
  'enabled',
  'revisionHistoryLimit',
  'count',
];

/** Argo CD writes an Application back as its Go type, which leaves out what is empty or false. */
function withoutZeros(map: JsonMap): JsonMap {
  const trim = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(trim);
    return isMap(value) ? withoutZeros(value) : value;
  };
  return Object.fromEntries(
    Object.entries(map).flatMap(([key, value = null]) => {
      const kept = key === 'valuesObject' ? value : trim(value);
      const isZero = !kept || isEmpty(kept);
      return isZero && !MEANT_WHEN_EMPTY.includes(key) ? [] : [[key, kept]];
    }),
  );
}

/** `operation` is a sync that has been asked for. */
const trimApplication = (application: JsonMap) =>
  update(without(['operation'])(application), ['spec'], withoutZeros);

const QUIRKS: Record<string, (object: JsonMap) => JsonMap> = {
  'argoproj.io/Application': trimApplication,
  Pod: pod => update(pod, ['spec'], foldServiceAccountAlias),
  Secret: foldStringData,
  Service: service => update(service, ['spec'], dropUnusedAffinityConfig),
  'apps/StatefulSet': statefulSet =>
    update(statefulSet, ['spec'], trimClaimTemplates),
};

/** The part of an object that states intent, in the form in which the server stores it. */
export function comparableForm(manifest: Manifest, builtIn: boolean): JsonMap {
  let object = without(['apiVersion', 'kind', 'status'])(manifest);
  object = update(object, ['metadata'], without(SERVER_METADATA));
  object = update(
    object,
    ['metadata', 'annotations'],
    without(BOOKKEEPING_ANNOTATIONS),
  );
  for (const template of POD_TEMPLATES) {
    // `kubectl rollout restart` changes nothing but this stamp.
    object = update(
      object,
      [...template, 'metadata', 'annotations'],
      without(['kubectl.kubernetes.io/restartedAt']),
    );
    if (builtIn)
      object = update(object, [...template, 'spec'], foldServiceAccountAlias);
  }
  return QUIRKS[groupKindOf(manifest)]?.(object) ?? object;
}
