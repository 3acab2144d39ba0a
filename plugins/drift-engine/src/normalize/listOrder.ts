// Atomic built-in lists that the cluster reads as sets. Any other atomic list is ordered.
const UNORDERED_FIELDS = new Set([
  ...[
    'apiGroups',
    'apiVersions',
    'nonResourceURLs',
    'operations',
    'resourceNames',
    'resources',
    'subjects',
    'verbs',
  ],
  ...[
    'clusterRoleSelectors',
    'excludeResourceRules',
    'nonResourceRules',
    'resourceRules',
  ],
  ...['egress', 'except', 'from', 'ingress', 'policyTypes', 'ports', 'to'],
  ...[
    'matchExpressions',
    'matchFields',
    'matchLabelExpressions',
    'namespaces',
    'nodeSelectorTerms',
    'values',
  ],
  ...[
    'matchLabelKeys',
    'mismatchLabelKeys',
    'taints',
    'tolerations',
    'readinessGates',
  ],
  ...[
    'preferredDuringSchedulingIgnoredDuringExecution',
    'requiredDuringSchedulingIgnoredDuringExecution',
  ],
  ...[
    'accessModes',
    'add',
    'allowedTopologies',
    'drop',
    'resizePolicy',
    'scopes',
    'supplementalGroups',
  ],
  ...[
    'addresses',
    'notReadyAddresses',
    'subsets',
    'externalIPs',
    'hosts',
    'loadBalancerSourceRanges',
  ],
  ...[
    'categories',
    'enum',
    'required',
    'shortNames',
    'metrics',
    'policies',
    'imagePullSecrets',
  ],
]);

const UNORDERED_RULES = new Set([
  'ClusterRole.rules',
  'FlowSchemaSpec.rules',
  'MutatingWebhook.rules',
  'Role.rules',
  'ValidatingWebhook.rules',
]);

// Keyed lists whose items run one after the other.
const SEQUENCES = new Set([
  'PodSpec.initContainers',
  'MutatingWebhookConfiguration.webhooks',
]);

export function isUnordered(qualifiedField = ''): boolean {
  return (
    UNORDERED_RULES.has(qualifiedField) ||
    UNORDERED_FIELDS.has(qualifiedField.split('.')[1])
  );
}

export function isSequence(qualifiedField = ''): boolean {
  return SEQUENCES.has(qualifiedField);
}
