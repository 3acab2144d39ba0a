import { startControlPlane, waitFor } from 'drift-testbed';
import { object } from '../__testUtils__/objects';
import { assessHealth } from '../assessHealth';

jest.setTimeout(120_000);

let cluster;
let namespace;
let namespaces = 0;

beforeAll(async () => {
  cluster = await startControlPlane({ controllers: true });
});
afterAll(() => cluster?.stop());
beforeEach(async () => {
  namespace = `health-${namespaces++}`;
  await cluster.kubectl(['create', 'namespace', namespace]);
  await waitFor(() => kubectl(['get', 'serviceaccount', 'default']), {
    timeoutMs: 90_000,
  });
});

function kubectl(args, input?) {
  return cluster.kubectl(['-n', namespace, ...args], input);
}

function create(groupKind, spec) {
  return kubectl(
    ['create', '-f', '-'],
    JSON.stringify(object(groupKind, { spec })),
  );
}

const labels = { app: 'a' };
const containers = [{ name: 'app', image: 'app:1' }];
const pods = {
  selector: { matchLabels: labels },
  template: { metadata: { labels }, spec: { containers } },
};

/** No kubelet runs, so the test reports on the pods in its place. */
async function reportPods(status) {
  const name = await waitFor(() =>
    kubectl(['get', 'pods', '-o', 'jsonpath={.items[0].metadata.name}']),
  );
  await kubectl([
    'patch',
    'pod',
    name,
    '--subresource=status',
    '-p',
    JSON.stringify({ status }),
  ]);
}

/** The health of the object once it matches, as `Status: message`. */
function settledHealth(resource, awaited) {
  return waitFor(async () => {
    const live = JSON.parse(
      await kubectl(['get', resource, 'a', '-o', 'json']),
    );
    const { status, message } = assessHealth(live, { now: new Date() });
    expect(`${status}: ${message}`).toMatch(awaited);
    return status;
  });
}

it.each(['Deployment', 'StatefulSet', 'ReplicaSet'])(
  'follows a %s until its pod is ready',
  async kind => {
    await create(`apps/${kind}`, pods);
    expect(await settledHealth(kind, /0 of 1 (available|ready)/)).toBe(
      'Progressing',
    );
    await reportPods({
      phase: 'Running',
      conditions: [{ type: 'Ready', status: 'True' }],
    });
    expect(await settledHealth(kind, '1 of 1 pods')).toBe('Healthy');
  },
);

it('degrades a Deployment past its deadline, and suspends a paused one', async () => {
  await create('apps/Deployment', { ...pods, progressDeadlineSeconds: 1 });
  expect(await settledHealth('deployment', 'ProgressDeadlineExceeded')).toBe(
    'Degraded',
  );
  await kubectl(['rollout', 'pause', 'deployment/a']);
  expect(await settledHealth('deployment', 'paused')).toBe('Suspended');
});

it('says why the pods of a Deployment are refused', async () => {
  const template = {
    metadata: { labels },
    spec: { containers, serviceAccountName: 'absent' },
  };
  await create('apps/Deployment', { ...pods, template });
  expect(await settledHealth('deployment', '"absent" not found')).toBe(
    'Degraded',
  );
});

it.each([
  ['Succeeded', 'Complete', 'Healthy'],
  ['Failed', 'BackoffLimitExceeded', 'Degraded'],
])('follows a Job whose pod has %s', async (phase, awaited, expected) => {
  await create('batch/Job', {
    backoffLimit: 0,
    template: { spec: { containers, restartPolicy: 'Never' } },
  });
  expect(await settledHealth('job', '1 active')).toBe('Progressing');
  await reportPods({ phase });
  expect(await settledHealth('job', awaited)).toBe(expected);
});

it('degrades an autoscaler without a target, read at either version', async () => {
  await create('autoscaling/HorizontalPodAutoscaler', {
    maxReplicas: 2,
    scaleTargetRef: {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      name: 'absent',
    },
  });
  for (const version of ['v1', 'v2']) {
    expect(
      await settledHealth(
        `horizontalpodautoscalers.${version}.autoscaling`,
        'FailedGetScale',
      ),
    ).toBe('Degraded');
  }
});

it('finds nothing wrong with the objects of a new cluster', async () => {
  const kinds = 'namespaces,services,apiservices,flowschemas,servicecidrs';
  const { items } = JSON.parse(
    await kubectl(['get', kinds, '-A', '-o', 'json']),
  );
  const statuses = items.map(
    live => assessHealth(live, { now: new Date() }).status,
  );
  expect(new Set(statuses)).toEqual(new Set(['Healthy']));
});
