import { conditions, healthOf } from '../__testUtils__/objects';

const ROLLOUT = 'argoproj.io/Rollout';
const RELEASE = 'helm.toolkit.fluxcd.io/HelmRelease';
const rolledOut = {
  replicas: 1,
  updatedReplicas: 1,
  availableReplicas: 1,
  currentPodHash: 'new',
};

it.each([
  [
    ROLLOUT,
    { phase: 'Paused', message: 'step 2' },
    'Suspended: status.phase is Paused: step 2',
  ],
  [ROLLOUT, { phase: 'Purple' }, 'Unknown: '],
  [ROLLOUT, { ...rolledOut, stableRS: 'new' }, 'Healthy: '],
  [ROLLOUT, { ...rolledOut, stableRS: 'old' }, 'to be promoted'],
  [ROLLOUT, { ...rolledOut, pauseConditions: [{}] }, 'Suspended: '],
  [ROLLOUT, conditions('Progressing=False/RolloutAborted'), 'Degraded: '],
  ['argoproj.io/AnalysisRun', { phase: 'Inconclusive' }, 'Unknown: '],
  ['argoproj.io/Workflow', { phase: 'Running' }, 'Progressing: '],
  ['argoproj.io/Application', { health: { status: 'Missing' } }, 'Missing: '],
  ['argoproj.io/CronWorkflow', undefined, 'Healthy: '],
  ['argoproj.io/CronWorkflow', conditions('SpecError=True'), 'Degraded: '],
  [RELEASE, conditions('Ready=True'), 'Healthy: '],
  [
    RELEASE,
    conditions('Reconciling=True', 'Ready=False/RollbackSucceeded'),
    'Degraded: ',
  ],
  [RELEASE, conditions('Ready=False/DependencyNotReady'), 'Progressing: '],
  [
    'keda.sh/ScaledObject',
    conditions('Ready=True', 'Active=False'),
    'Healthy: ',
  ],
  [
    'keda.sh/ScaledObject',
    conditions('Ready=True', 'Fallback=True'),
    'Degraded: ',
  ],
  ['keda.sh/ScaledJob', conditions('Ready=True', 'Paused=True'), 'Suspended: '],
  [
    'keda.sh/ScaledJob',
    conditions('Active=True'),
    'Progressing: Waiting for Ready=True',
  ],
  [
    'cert-manager.io/Certificate',
    conditions('Ready=False/Expired', 'Issuing=True'),
    'Progressing: ',
  ],
  [
    'cert-manager.io/Certificate',
    conditions('Ready=False/Expired'),
    'Degraded: ',
  ],
  [
    'external-secrets.io/ClusterExternalSecret',
    conditions('NotReady=True', 'Ready=True'),
    'Healthy: ',
  ],
  [
    'external-secrets.io/ClusterExternalSecret',
    conditions('Ready=True', 'NotReady=True'),
    'Degraded: ',
  ],
  [
    'cluster.x-k8s.io/MachineHealthCheck',
    { expectedMachines: 2 },
    'Degraded: 0 of 2 machines',
  ],
  [
    'cluster.x-k8s.io/MachineHealthCheck',
    { expectedMachines: 2, currentHealthy: 2 },
    'Healthy: ',
  ],
  ['postgresql.cnpg.io/Cluster', { phase: 'Failing over' }, 'Degraded: '],
])('reads %s with %j as "%s"', (kind, status, expected) => {
  expect(healthOf(kind, { status })).toMatch(expected);
});

it('waits for a Rollout to see a change of the Deployment it refers to', () => {
  const metadata = {
    annotations: { 'rollout.argoproj.io/workload-generation': '5' },
  };
  const status = { phase: 'Healthy', workloadObservedGeneration: '4' };
  expect(healthOf(ROLLOUT, { metadata, status })).toMatch(/^Progressing/);
});

it('expects a status of a Helm repository unless it is an OCI one', () => {
  const repository = type =>
    healthOf('source.toolkit.fluxcd.io/HelmRepository', { spec: { type } });
  expect(repository('oci')).toMatch(/^Healthy/);
  expect(repository('default')).toMatch(/^Progressing/);
});

it.each([
  [RELEASE, { spec: { suspend: true } }],
  [
    'postgresql.cnpg.io/Cluster',
    { metadata: { annotations: { 'cnpg.io/hibernation': 'on' } } },
  ],
])('sees that %s is suspended', (kind, fields) => {
  expect(
    healthOf(kind, { ...fields, status: conditions('Ready=True') }),
  ).toMatch(/^Suspended/);
});
