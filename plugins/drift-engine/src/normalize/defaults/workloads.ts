import { get } from '../../model/json';
import type { Default, DefaultsTable } from './types';

const templateLabels: Default = ({ declared, live }) =>
  Object.keys(get(declared, 'metadata', 'labels') ?? {}).length
    ? undefined
    : { labels: get(live, 'spec', 'template', 'metadata', 'labels') };

const scalingPolicy = (type: string, value: number) => ({
  type,
  value,
  periodSeconds: 15,
});

export const workloadDefaults: DefaultsTable = {
  DeploymentSpec: {
    progressDeadlineSeconds: 600,
    replicas: 1,
    revisionHistoryLimit: 10,
  },
  DeploymentStrategy: { type: 'RollingUpdate' },
  RollingUpdateDeployment: { maxSurge: '25%', maxUnavailable: '25%' },
  DaemonSetSpec: { revisionHistoryLimit: 10 },
  DaemonSetUpdateStrategy: { type: 'RollingUpdate' },
  RollingUpdateDaemonSet: { maxSurge: 0, maxUnavailable: 1 },
  StatefulSetSpec: {
    podManagementPolicy: 'OrderedReady',
    replicas: 1,
    revisionHistoryLimit: 10,
  },
  StatefulSetUpdateStrategy: { type: 'RollingUpdate' },
  RollingUpdateStatefulSetStrategy: { maxUnavailable: 1, partition: 0 },
  StatefulSetPersistentVolumeClaimRetentionPolicy: {
    whenDeleted: 'Retain',
    whenScaled: 'Retain',
  },
  ReplicaSetSpec: { replicas: 1 },
  ReplicationController: { metadata: templateLabels },
  ReplicationControllerSpec: {
    replicas: 1,
    selector: ({ live }) => get(live, 'template', 'metadata', 'labels'),
  },
  Job: { metadata: templateLabels },
  JobSpec: {
    backoffLimit: ({ declared }) =>
      get(declared, 'backoffLimitPerIndex') === undefined ? 6 : 2 ** 31 - 1,
    completionMode: 'NonIndexed',
    completions: ({ declared }) =>
      get(declared, 'parallelism') === undefined ? 1 : undefined,
    manualSelector: false,
    parallelism: 1,
    podReplacementPolicy: ({ declared }) =>
      declared.podFailurePolicy ? 'Failed' : 'TerminatingOrFailed',
    suspend: false,
  },
  PodFailurePolicyOnPodConditionsPattern: { status: 'True' },
  CronJobSpec: {
    concurrencyPolicy: 'Allow',
    failedJobsHistoryLimit: 1,
    successfulJobsHistoryLimit: 3,
    suspend: false,
  },
  HorizontalPodAutoscalerSpec: {
    minReplicas: 1,
    metrics: [
      {
        type: 'Resource',
        resource: {
          name: 'cpu',
          target: { type: 'Utilization', averageUtilization: 80 },
        },
      },
    ],
    targetCPUUtilizationPercentage: 80,
  },
  HorizontalPodAutoscalerBehavior: {
    scaleUp: {
      policies: [scalingPolicy('Pods', 4), scalingPolicy('Percent', 100)],
      selectPolicy: 'Max',
      stabilizationWindowSeconds: 0,
    },
    scaleDown: {
      policies: [scalingPolicy('Percent', 100)],
      selectPolicy: 'Max',
    },
  },
};
