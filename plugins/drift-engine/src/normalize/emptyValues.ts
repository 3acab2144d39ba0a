import type { Json } from '../model/json';
import type { Schema } from './schema';

// OpenAPI does not say which Go fields are pointers. These numbers and booleans are not, so the
// server drops their zero; in any other, `0` and `false` differ from unset.
const ZERO_IS_UNSET = new Set([
  ...[
    'chapAuthDiscovery',
    'chapAuthSession',
    'partition',
    'readOnly',
    'sslEnabled',
  ],
  ...[
    'failureThreshold',
    'initialDelaySeconds',
    'periodSeconds',
    'successThreshold',
    'timeoutSeconds',
  ],
  ...[
    'hostIPC',
    'hostNetwork',
    'hostPID',
    'hostPort',
    'stdin',
    'stdinOnce',
    'tty',
  ],
  ...[
    'healthCheckNodePort',
    'nodePort',
    'number',
    'publishNotReadyAddresses',
    'targetPort',
  ],
  ...[
    'clusterScope',
    'count',
    'globalDefault',
    'minReadySeconds',
    'paused',
    'unschedulable',
  ],
  ...['handSize', 'matchingPrecedence', 'queueLengthLimit', 'queues'],
  ...[
    'deprecated',
    'insecureSkipTLSVerify',
    'preserveUnknownFields',
    'priority',
  ],
  ...['exclusiveMaximum', 'exclusiveMinimum', 'nullable', 'uniqueItems'],
  ...['x-kubernetes-embedded-resource', 'x-kubernetes-int-or-string'],
]);

// For strings it is the other way round: only here does "" mean something.
const EMPTY_STRING_IS_SET = new Set([
  'PersistentVolumeClaimSpec.storageClassName',
  'PodDNSConfigOption.value',
]);

// Built-in structs that act by being there: an empty selector, for one, selects everything.
const PRESENCE_MATTERS = new Set([
  'CustomResourceSubresourceStatus',
  'DownwardAPIVolumeSource',
  'EmptyDirVolumeSource',
  'HorizontalPodAutoscalerBehavior',
  'JSONSchemaProps',
  'LabelSelector',
  'ProjectedVolumeSource',
]);

export function isZero(value: Json | undefined): boolean {
  return value === '' || value === 0 || value === false;
}

/** Whether this value of a built-in struct's field, named as `Type.field`, is the same as none. */
export function meansUnset(
  qualifiedField: string | undefined,
  value: Json | undefined,
): boolean {
  if (!qualifiedField || !isZero(value)) return false;
  if (value === '') return !EMPTY_STRING_IS_SET.has(qualifiedField);
  return ZERO_IS_UNSET.has(
    qualifiedField.slice(qualifiedField.indexOf('.') + 1),
  );
}

/** Whether `{}` differs from no value. */
export function emptyMapMatters(schema: Schema): boolean {
  return schema.builtIn
    ? PRESENCE_MATTERS.has(schema.typeName ?? '')
    : !schema.isDictionary;
}
