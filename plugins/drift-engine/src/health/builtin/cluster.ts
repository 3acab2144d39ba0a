import { get } from '../../model/json';
import { matchConditions } from '../conditions';
import { readPhase } from '../phases';
import { byConditions } from '../ruleBuilders';
import { healthy, suspended, type Rule, type Rules } from '../status';

const nodeHealth = byConditions({
  'Ready=False': 'Degraded',
  'Ready=Unknown': 'Unknown',
  'DiskPressure=True': 'Degraded',
  'MemoryPressure=True': 'Degraded',
  'PIDPressure=True': 'Degraded',
  'NetworkUnavailable=True': 'Degraded',
  'Ready=True': 'Healthy',
});

const claimHealth: Rule = live =>
  matchConditions(live, {
    'ControllerResizeError=True': 'Degraded',
    'NodeResizeError=True': 'Degraded',
    'ModifyVolumeError=True': 'Degraded',
    'Resizing=True': 'Progressing',
    'FileSystemResizePending=True': 'Progressing',
  }) ??
  readPhase(live, {
    Healthy: ['Bound'],
    Progressing: ['Pending'],
    Degraded: ['Lost'],
  });

/** Storage, and the kinds that make up the cluster itself. */
export const CLUSTER_RULES: Rules = {
  Namespace: live =>
    readPhase(live, { Healthy: ['Active'], Progressing: ['Terminating'] }),
  Node: (live, now) => {
    const health = nodeHealth(live, now);
    return health?.status === 'Healthy' &&
      get(live, 'spec', 'unschedulable') === true
      ? suspended('The node is cordoned')
      : health;
  },
  PersistentVolume: live =>
    readPhase(live, {
      Healthy: ['Available', 'Bound'],
      Suspended: ['Released'],
      Progressing: ['Pending'],
      Degraded: ['Failed'],
    }),
  PersistentVolumeClaim: claimHealth,
  'apiextensions.k8s.io/CustomResourceDefinition': byConditions({
    'NamesAccepted=False': 'Degraded',
    'NonStructuralSchema=True': 'Degraded',
    'Terminating=True': 'Progressing',
    'Established=True': 'Healthy',
  }),
  'apiregistration.k8s.io/APIService': byConditions({
    'Available=True': 'Healthy',
    'Available=False': 'Progressing',
  }),
  'certificates.k8s.io/CertificateSigningRequest': (live, now) =>
    get(live, 'status', 'certificate')
      ? healthy('The certificate is issued')
      : byConditions({
          'Denied=True': 'Degraded',
          'Failed=True': 'Degraded',
        })(live, now),
  'flowcontrol.apiserver.k8s.io/FlowSchema': byConditions({
    'Dangling=True': 'Degraded',
    'Dangling=False': 'Healthy',
  }),
  'networking.k8s.io/ServiceCIDR': byConditions({
    'Ready=True': 'Healthy',
    'Ready=False': 'Progressing',
  }),
};
