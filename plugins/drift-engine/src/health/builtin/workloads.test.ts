import {
  condition,
  conditions,
  healthOf,
  minutesAgo,
} from '../__testUtils__/objects';

function workload(kind, status, spec = {}) {
  const settled = {
    observedGeneration: 1,
    replicas: 2,
    updatedReplicas: 2,
    readyReplicas: 2,
    availableReplicas: 2,
  };
  return healthOf(`apps/${kind}`, {
    metadata: { generation: 1 },
    spec: { replicas: 2, ...spec },
    status: { ...settled, ...status },
  });
}

it.each([
  ['Deployment', {}, 'Healthy: 2 of 2 pods available'],
  ['Deployment', { observedGeneration: 0 }, 'to see generation 1'],
  [
    'Deployment',
    { updatedReplicas: 1 },
    'Progressing: Waiting for pods: 1 of 2 updated',
  ],
  [
    'Deployment',
    { replicas: 3 },
    'Progressing: Waiting for old pods to stop: 1 left',
  ],
  ['ReplicaSet', { availableReplicas: 1 }, '1 of 2 available'],
  ['ReplicaSet', conditions('ReplicaFailure=True'), 'Degraded: '],
  ['StatefulSet', { replicas: 3 }, 'surplus pods'],
  [
    'DaemonSet',
    { desiredNumberScheduled: 3, updatedNumberScheduled: 1 },
    '1 of 3 updated',
  ],
  [
    'DaemonSet',
    { desiredNumberScheduled: 3, updatedNumberScheduled: 3 },
    '0 of 3 available',
  ],
])('reads a %s with %j as "%s"', (kind, status, expected) => {
  expect(workload(kind, status)).toMatch(expected);
});

it('degrades a Deployment whose pods stay down after a finished rollout', () => {
  const downFor = minutes =>
    workload('Deployment', {
      availableReplicas: 0,
      conditions: [
        condition('Progressing=True/NewReplicaSetAvailable'),
        condition('Available=False', {
          lastTransitionTime: minutesAgo(minutes),
        }),
      ],
    });
  expect(downFor(9)).toMatch(/^Progressing/);
  expect(downFor(11)).toMatch(/^Degraded/);
});

it.each([
  [{}, 'Progressing: '],
  [{ rollingUpdate: { partition: 1 } }, 'Healthy: '],
  [{ type: 'OnDelete' }, 'Healthy: '],
])(
  'reads a half-updated StatefulSet with the strategy %j as %s',
  (updateStrategy, expected) => {
    const status = {
      currentRevision: 'a',
      updateRevision: 'b',
      updatedReplicas: 1,
    };
    expect(workload('StatefulSet', status, { updateStrategy })).toMatch(
      expected,
    );
  },
);

describe('a Pod', () => {
  const crashed = { terminated: { exitCode: 137, reason: 'OOMKilled' } };
  const ready = { phase: 'Running', ...conditions('Ready=True') };

  it.each([
    [
      'Healthy: ',
      { ...ready, containerStatuses: [{ ready: true, lastState: crashed }] },
    ],
    ['Healthy: ', { phase: 'Succeeded' }],
    [
      'Progressing: PodScheduled is False (Unschedulable)',
      { phase: 'Pending', ...conditions('PodScheduled=False/Unschedulable') },
    ],
    [
      'Degraded: Container init is in ErrImagePull',
      {
        phase: 'Pending',
        initContainerStatuses: [
          { name: 'init', state: { waiting: { reason: 'ErrImagePull' } } },
        ],
      },
    ],
    [
      'Degraded: Container app exited with code 137: OOMKilled',
      {
        phase: 'Running',
        containerStatuses: [{ name: 'app', lastState: crashed }],
      },
    ],
    [
      'Degraded: The pod failed: Evicted',
      { phase: 'Failed', reason: 'Evicted' },
    ],
  ])('is "%s"', (expected, status) => {
    expect(healthOf('Pod', { status })).toMatch(expected);
  });

  it('is awaited if it runs to an end, unless marked as long-lived', () => {
    const pod = { spec: { restartPolicy: 'Never' }, status: ready };
    const metadata = {
      annotations: { 'argocd.argoproj.io/ignore-restart-policy': 'true' },
    };
    expect(healthOf('Pod', pod)).toMatch(/^Progressing/);
    expect(healthOf('Pod', { ...pod, metadata })).toMatch(/^Healthy/);
  });
});

it.each([
  ['Healthy', {}],
  [
    'Healthy',
    { lastScheduleTime: minutesAgo(5), lastSuccessfulTime: minutesAgo(4) },
  ],
  ['Healthy', { lastScheduleTime: minutesAgo(5), active: [{}] }],
  [
    'Degraded',
    { lastScheduleTime: minutesAgo(5), lastSuccessfulTime: minutesAgo(60) },
  ],
])('calls a CronJob %s with %j', (expected, status) => {
  expect(healthOf('batch/CronJob', { status })).toMatch(`${expected}: `);
});
