import { type JsonMap, get, getList, getString, isMap } from '../../model/json';
import type { DefaultsTable } from './types';

const RBAC_GROUP = 'rbac.authorization.k8s.io';

/** A container limit takes each amount from the last of these fields that has it. */
function containerLimits(
  limit: JsonMap,
  ...fields: string[]
): JsonMap | undefined {
  if (limit.type !== 'Container') return undefined;
  return Object.assign({}, ...fields.map(field => limit[field]).filter(isMap));
}

const matchEverything = {
  matchPolicy: 'Equivalent',
  namespaceSelector: {},
  objectSelector: {},
};
const webhook = {
  ...matchEverything,
  failurePolicy: 'Fail',
  timeoutSeconds: 10,
};
const iscsi = { iscsiInterface: 'default' };
const rbd = { keyring: '/etc/ceph/keyring', pool: 'rbd', user: 'admin' };
const scaleIo = { fsType: 'xfs', storageMode: 'ThinProvisioned' };
const deviceRequest = { allocationMode: 'ExactCount', count: 1 };

/** Defaults of the networking, storage, access and extension kinds. */
export const clusterDefaults: DefaultsTable = {
  ServiceSpec: {
    allocateLoadBalancerNodePorts: true,
    externalTrafficPolicy: 'Cluster',
    internalTrafficPolicy: 'Cluster',
    ipFamilyPolicy: 'SingleStack',
    sessionAffinity: 'None',
    type: 'ClusterIP',
  },
  ServicePort: { protocol: 'TCP', targetPort: ({ declared }) => declared.port },
  ClientIPConfig: { timeoutSeconds: 10800 },
  EndpointPort: { protocol: 'TCP' },
  NetworkPolicySpec: {
    podSelector: {},
    policyTypes: ({ declared }) =>
      getList(declared, 'egress').length ? ['Ingress', 'Egress'] : ['Ingress'],
  },
  NetworkPolicyPort: { protocol: 'TCP' },
  IngressClassParametersReference: { scope: 'Cluster' },

  Secret: { type: 'Opaque' },
  Namespace: {
    metadata: ({ liveObject }) => ({
      labels: {
        'kubernetes.io/metadata.name': get(liveObject, 'metadata', 'name'),
      },
    }),
  },
  LimitRangeItem: {
    default: ({ declared }) => containerLimits(declared, 'max'),
    defaultRequest: ({ declared }) =>
      containerLimits(declared, 'min', 'max', 'default'),
  },
  PriorityClass: { preemptionPolicy: 'PreemptLowerPriority' },

  PersistentVolumeSpec: {
    persistentVolumeReclaimPolicy: 'Retain',
    volumeMode: 'Filesystem',
  },
  PersistentVolumeClaimSpec: { volumeMode: 'Filesystem' },
  StorageClass: { reclaimPolicy: 'Delete', volumeBindingMode: 'Immediate' },
  CSIDriverSpec: {
    attachRequired: true,
    fsGroupPolicy: 'ReadWriteOnceWithFSType',
    podInfoOnMount: false,
    requiresRepublish: false,
    seLinuxMount: false,
    storageCapacity: false,
    volumeLifecycleModes: ['Persistent'],
  },
  AzureDiskVolumeSource: {
    cachingMode: 'ReadWrite',
    fsType: 'ext4',
    kind: 'Shared',
    readOnly: false,
  },
  ISCSIPersistentVolumeSource: iscsi,
  ISCSIVolumeSource: iscsi,
  RBDPersistentVolumeSource: rbd,
  RBDVolumeSource: rbd,
  ScaleIOPersistentVolumeSource: scaleIo,
  ScaleIOVolumeSource: scaleIo,

  RoleRef: { apiGroup: RBAC_GROUP },
  Subject: {
    apiGroup: ({ live }) =>
      live.kind === 'ServiceAccount' ? undefined : RBAC_GROUP,
  },

  MutatingWebhook: { ...webhook, reinvocationPolicy: 'Never' },
  ValidatingWebhook: webhook,
  RuleWithOperations: { scope: '*' },
  NamedRuleWithOperations: { scope: '*' },
  MatchResources: matchEverything,
  ServiceReference: { port: 443 },
  MutatingAdmissionPolicySpec: { failurePolicy: 'Fail' },
  ValidatingAdmissionPolicySpec: { failurePolicy: 'Fail' },

  CustomResourceConversion: { strategy: 'None' },
  CustomResourceDefinitionNames: {
    listKind: ({ live }) => `${live.kind}List`,
    singular: ({ live }) => getString(live, 'kind')?.toLowerCase(),
  },

  FlowSchemaSpec: { matchingPrecedence: 1000 },
  ExemptPriorityLevelConfiguration: {
    lendablePercent: 0,
    nominalConcurrencyShares: 0,
  },
  LimitedPriorityLevelConfiguration: {
    lendablePercent: 0,
    nominalConcurrencyShares: 30,
  },
  QueuingConfiguration: { handSize: 8, queueLengthLimit: 50, queues: 64 },

  DeviceRequest: deviceRequest,
  DeviceSubRequest: deviceRequest,
  ExactDeviceRequest: deviceRequest,
  DeviceToleration: { operator: 'Equal' },
};
