// Fields that the cluster fills in with a value that no table can predict.
const ASSIGNED = new Set([
  ...[
    'clusterIP',
    'clusterIPs',
    'healthCheckNodePort',
    'ipFamilies',
    'ipFamilyPolicy',
  ].map(f => `ServiceSpec.${f}`),
  ...['dataSource', 'dataSourceRef', 'volumeName'].map(
    f => `PersistentVolumeClaimSpec.${f}`,
  ),
  'JobSpec.selector',
  'NamespaceSpec.finalizers',
  'ObjectMeta.finalizers',
  'ObjectMeta.ownerReferences',
  'PersistentVolumeSpec.claimRef',
  'ServiceAccount.secrets',
  'ServicePort.nodePort',
  'APIServiceSpec.caBundle',
  'WebhookClientConfig.caBundle',
]);

// The same types also describe templates, which admission leaves alone.
const ASSIGNED_BY_KIND: Record<string, string[]> = {
  Ingress: ['IngressSpec.ingressClassName'],
  PersistentVolumeClaim: ['PersistentVolumeClaimSpec.storageClassName'],
  Pod: [
    'SecurityContext.appArmorProfile',
    ...[
      'nodeName',
      'overhead',
      'preemptionPolicy',
      'priority',
      'priorityClassName',
      'resources',
      'serviceAccountName',
    ].map(field => `PodSpec.${field}`),
  ],
};

// Labels and annotations that Kubernetes' own controllers keep.
const ASSIGNED_KEY =
  /^(deployment\.kubernetes\.io\/|pv\.kubernetes\.io\/|volume\.(beta\.)?kubernetes\.io\/(storage-provisioner|selected-node)$|batch\.kubernetes\.io\/|(controller-uid|job-name)$)/;

export function isAssignedField(kind: string, qualifiedField = ''): boolean {
  return (
    ASSIGNED.has(qualifiedField) ||
    Boolean(ASSIGNED_BY_KIND[kind]?.includes(qualifiedField))
  );
}

export function isAssignedMetadataKey(key: string): boolean {
  return ASSIGNED_KEY.test(key);
}
