import { waitFor } from 'drift-testbed';
import { clientFor, declare, setUpCluster } from '../__testUtils__/TestCluster';
import { Discovery } from '../cluster/discovery';
import { Watches } from '../cluster/watches';
import { checkOnce } from './checkOnce';
import { LiveCheck } from './liveCheck';
import { planCheck } from './plan';

const cluster = setUpCluster({
  apiServerFlags: [
    '--feature-gates=MutatingAdmissionPolicy=true',
    '--runtime-config=admissionregistration.k8s.io/v1beta1=true',
  ],
});

const object = (apiVersion, kind, body = {}, name = 'web') => ({
  apiVersion,
  kind,
  metadata: { name },
  ...body,
});
const configMap = object('v1', 'ConfigMap', { data: { a: '1' } });
const secret = object('v1', 'Secret', { stringData: { a: '1' } });
const deployment = object('apps/v1', 'Deployment', {
  spec: {
    replicas: 2,
    selector: { matchLabels: { app: 'web' } },
    template: {
      metadata: { labels: { app: 'web' } },
      spec: { containers: [{ name: 'app', image: 'app:1' }] },
    },
  },
});

let namespace;
beforeEach(async () => {
  namespace = await cluster.createNamespace();
});

async function checkWithAccessTo(resources, manifests) {
  const { kubeconfig } = await cluster.controlPlane.accounts.createReader(
    namespace,
    [{ apiGroups: ['*'], resources, verbs: ['list'] }],
  );
  return () =>
    checkOnce({ objects: declare(manifests) }, clientFor(kubeconfig), {
      namespace,
    });
}

it('keeps a broken aggregated API to its own kinds', async () => {
  const group = 'broken.example.com';
  const spec = {
    group,
    version: 'v1',
    service: { name: 'absent', namespace },
    groupPriorityMinimum: 1,
    versionPriority: 1,
  };
  await cluster.deploy(
    namespace,
    'create',
    object('apiregistration.k8s.io/v1', 'APIService', { spec }, `v1.${group}`),
  );
  await cluster.kubectl(namespace, [
    'wait',
    '--for=condition=Available=False',
    `apiservice/v1.${group}`,
  ]);

  const report = await waitFor(async () => {
    const result = await cluster.check(namespace, [
      object(`${group}/v1`, 'Metric'),
      configMap,
    ]);
    expect(result.errors).toEqual([
      expect.stringContaining(`Cannot read API ${group}/v1`),
    ]);
    return result;
  });
  expect(report).toMatchObject({
    sync: 'Unknown',
    findings: [{ type: 'missing', resource: { kind: 'ConfigMap' } }],
  });
  expect(await cluster.check(namespace, configMap)).toMatchObject({
    sync: 'OutOfSync',
    errors: [],
  });
  await cluster.kubectl(namespace, ['delete', `apiservice/v1.${group}`]);
});

it('lists withheld Secrets as not compared', async () => {
  await cluster.deploy(namespace, 'client', [configMap, secret]);
  const check = await checkWithAccessTo(['configmaps'], [configMap, secret]);
  await waitFor(async () =>
    expect(await check()).toMatchObject({
      sync: 'Synced',
      notCompared: [{ resource: { kind: 'Secret' } }],
    }),
  );
});

it('names the RBAC rule that any other kind lacks', async () => {
  const check = await checkWithAccessTo(['configmaps'], deployment);
  expect(await check()).toMatchObject({
    sync: 'Unknown',
    findings: [],
    errors: [
      `Missing RBAC verb "list" on deployments.apps in namespace ${namespace} of cluster test`,
    ],
  });
});

it('needs to read autoscalers only when the count differs', async () => {
  await cluster.deploy(namespace, 'client', deployment);
  const check = await checkWithAccessTo(['deployments'], deployment);
  await waitFor(async () => expect((await check()).sync).toBe('Synced'));
  await cluster.kubectl(namespace, ['scale', 'deployment/web', '--replicas=5']);
  expect(await check()).toMatchObject({
    sync: 'Unknown',
    findings: [],
    errors: [expect.stringContaining('horizontalpodautoscalers')],
  });
});

it('names both places of an object that is defined twice', async () => {
  const placed = { ...configMap, metadata: { name: 'web', namespace } };
  await expect(cluster.check(namespace, [configMap, placed])).rejects.toThrow(
    `ConfigMap ${namespace}/web is defined twice: test.yaml:2 and test.yaml:4`,
  );
});

it('lists hooks, generated names and SOPS values as not compared', async () => {
  await cluster.deploy(namespace, 'create', secret);
  const report = await cluster.check(namespace, [
    {
      ...configMap,
      metadata: { name: 'hook', annotations: { 'helm.sh/hook': 'test' } },
    },
    { ...configMap, metadata: { generateName: 'run-' } },
    { ...secret, stringData: { a: 'ENC[...]' }, sops: { mac: 'ENC[...]' } },
  ]);
  expect(report.sync).toBe('Synced');
  expect(report.notCompared.map(({ resource }) => resource.name)).toEqual([
    'hook',
    'run-',
    'web',
  ]);
});

it('reads a kind that takes more than one page', async () => {
  const many = Array.from({ length: 501 }, (_, n) =>
    object('v1', 'ConfigMap', {}, `c${n}`),
  );
  await cluster.deploy(namespace, 'create', many);
  expect(await cluster.check(namespace, many)).toMatchObject({
    sync: 'Synced',
    objectCount: 501,
  });
});

it.each(['client', 'server', 'create'])(
  'accepts what mutating admission adds after %s, and what it changes if a record shows that',
  async method => {
    const apiVersion = 'admissionregistration.k8s.io/v1beta1';
    const patches = [
      `JSONPatch{op: "add", path: "/metadata/labels", value: {"admitted": "yes"}}`,
      `JSONPatch{op: "add", path: "/spec/template/spec/containers/-", value: Object.spec.template.spec.containers{name: "proxy", image: "proxy:1"}}`,
      `JSONPatch{op: "replace", path: "/spec/template/spec/containers/0/image", value: "mirror/app:1"}`,
    ];
    const policy = {
      reinvocationPolicy: 'Never',
      matchConstraints: {
        namespaceSelector: {
          matchLabels: { 'kubernetes.io/metadata.name': namespace },
        },
        resourceRules: [
          {
            apiGroups: ['apps'],
            apiVersions: ['v1'],
            operations: ['CREATE'],
            resources: ['deployments'],
          },
        ],
      },
      mutations: [
        { patchType: 'JSONPatch', jsonPatch: { expression: `[${patches}]` } },
      ],
    };
    await cluster.deploy(namespace, 'create', [
      object(
        apiVersion,
        'MutatingAdmissionPolicy',
        { spec: policy },
        namespace,
      ),
      object(
        apiVersion,
        'MutatingAdmissionPolicyBinding',
        { spec: { policyName: namespace } },
        namespace,
      ),
    ]);
    await waitFor(async () =>
      expect(
        await cluster.deploy(namespace, 'create', deployment, [
          '--dry-run=server',
          '-o=json',
        ]),
      ).toContain('proxy:1'),
    );
    await cluster.deploy(namespace, method, deployment);

    const mirrored = {
      field: 'spec.template.spec.containers[name=app].image',
      live: 'mirror/app:1',
    };
    const listed = {
      ...mirrored,
      reason: expect.stringContaining('Changed by admission'),
    };
    expect(await cluster.check(namespace, deployment)).toMatchObject(
      method === 'client'
        ? { findings: [], ignored: [listed] }
        : { findings: [{ ...mirrored, cause: 'unknown' }] },
    );
    const { findings } = await cluster.check(
      namespace,
      JSON.stringify(deployment).replace('app:1', 'app:2'),
    );
    expect(findings).toMatchObject([mirrored]);
    await cluster.kubectl(namespace, [
      'set',
      'image',
      'deployment',
      '--all',
      'app=mirror/app:fix',
    ]);
    expect((await cluster.check(namespace, deployment)).findings).toMatchObject(
      [{ cause: 'live-edit' }],
    );
  },
);

it("hides a source's sensitive text in findings and in health messages", async () => {
  const settings = colour => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'settings' },
    data: { colour },
  });
  await cluster.deploy(namespace, 'client', settings('earlier-value'));
  const healthChecks = [
    {
      group: '',
      kind: 'ConfigMap',
      check: () => ({ status: 'Degraded', message: 'Bad: from-a-secret' }),
    },
  ];
  const source = {
    objects: declare(settings('dark from-a-secret')),
    sensitive: ['from-a-secret'],
  };
  const report = await checkOnce(source, cluster.client, {
    namespace,
    healthChecks,
  });
  expect(report).toMatchObject({
    findings: [{ masked: true }],
    health: { status: 'Degraded' },
  });
  expect(JSON.stringify(report)).not.toMatch(/from-a-secret|earlier-value/);
});

it('is Unknown when it was refused all that there is to compare', async () => {
  const { kubeconfig } = await cluster.controlPlane.accounts.createReader(
    'nothing',
    [],
  );
  expect(
    await checkOnce({ objects: declare(secret) }, clientFor(kubeconfig), {
      namespace,
    }),
  ).toMatchObject({
    sync: 'Unknown',
    errors: [expect.stringContaining('"list" on secrets')],
  });
});

it('names the spelling of a kind that is written in another case', async () => {
  await expect(
    cluster.check(namespace, {
      apiVersion: 'v1',
      kind: 'configmap',
      metadata: { name: 'settings' },
    }),
  ).rejects.toThrow('test.yaml:2: the kind configmap is spelt ConfigMap');
});

it("skips PipeCD's settings file", () => {
  expect(
    declare({
      apiVersion: 'pipecd.dev/v1beta1',
      kind: 'KubernetesApp',
      spec: {},
    }),
  ).toEqual([]);
});

it("prefers the deployer's script to the admin's, and runs none on an object that is leaving", async () => {
  const held = {
    ...configMap,
    metadata: { name: 'web', finalizers: ['example.com/hold'] },
  };
  await cluster.deploy(namespace, 'server', held);
  const saying = status => [
    {
      kinds: 'ConfigMap',
      origin: 'here',
      lua: `return { status = '${status}' }`,
    },
  ];
  const statusWith = async healthScripts => {
    const source = { objects: declare(held), healthScripts };
    const options = { namespace, healthScripts: () => saying('Healthy') };
    return (await checkOnce(source, cluster.client, options)).health?.status;
  };
  expect(await statusWith(saying('Suspended'))).toBe('Suspended');
  expect(await statusWith([])).toBe('Healthy');
  await cluster.kubectl(namespace, ['delete', 'configmap/web', '--wait=false']);
  expect(await statusWith([])).toBeUndefined();
});

describe('a workload that is not ready', () => {
  const create = async (path, body) =>
    JSON.parse(await cluster.controlPlane.request('POST', path, body));
  const setStatus = (name, status) =>
    cluster.kubectl(namespace, [
      ...['patch', name, '--subresource=status', '--type=merge'],
      ...['-p', JSON.stringify({ status })],
    ]);
  const childOf = ({ apiVersion, kind, metadata: { name, uid } }, own) => ({
    name: own,
    labels: { app: 'web' },
    ownerReferences: [{ apiVersion, kind, name, uid, controller: true }],
  });
  const setWaiting = (name, reason, message?) =>
    setStatus(`pod/${name}`, {
      containerStatuses: [
        {
          name: 'app',
          image: 'app:1',
          state: { waiting: { reason, message } },
        },
      ],
    });
  const counts = ready => ({
    observedGeneration: 1,
    replicas: 2,
    updatedReplicas: 2,
    readyReplicas: ready,
    availableReplicas: ready,
  });
  const WAITING = {
    status: 'Progressing',
    message: 'Waiting for pods: 0 of 2 available',
  };

  beforeEach(async () => {
    const apps = `/apis/apps/v1/namespaces/${namespace}`;
    const owner = await create(`${apps}/deployments`, deployment);
    const replicaSet = await create(`${apps}/replicasets`, {
      metadata: childOf(owner, 'web-1'),
      spec: deployment.spec,
    });
    const other = { ...replicaSet, metadata: { name: 'other', uid: 'other' } };
    for (const metadata of [
      childOf(replicaSet, 'own'),
      childOf(other, 'alien'),
    ])
      await create(`/api/v1/namespaces/${namespace}/pods`, {
        metadata,
        spec: deployment.spec.template.spec,
      });
    await setStatus('deployment/web', counts(0));
    await setWaiting('alien', 'CrashLoopBackOff');
  });

  it('says why, masked, unless the pods are withheld', async () => {
    await setWaiting('own', 'RunContainerError', 'no file from-a-secret');
    const source = {
      objects: declare(deployment),
      sensitive: ['from-a-secret'],
    };
    const { health } = await checkOnce(source, cluster.client, { namespace });
    expect(health).toMatchObject({
      status: 'Degraded',
      message: expect.stringMatching(
        /^own cannot start \(RunContainerError\): no file /,
      ),
    });
    expect(health.message).not.toContain('from-a-secret');

    const check = await checkWithAccessTo(
      ['deployments', 'horizontalpodautoscalers'],
      deployment,
    );
    await waitFor(async () =>
      expect(await check()).toMatchObject({ sync: 'Synced', health: WAITING }),
    );
  });

  it('sees its own pod fail later, and reads none once it is ready', async () => {
    const { client } = cluster;
    const onChange = jest.fn();
    const live = new LiveCheck(new Watches(client), {}, onChange);
    const get = jest.spyOn(client, 'get');
    const podReads = () =>
      get.mock.calls.filter(([path]) => path.includes('/pods'));
    const health = () => live.report(new Date()).health;
    try {
      const source = { objects: declare(deployment) };
      await live.follow(
        await planCheck(source, new Discovery(client), namespace),
      );
      expect((await cluster.check(namespace, deployment)).health).toMatchObject(
        WAITING,
      );
      expect(health()).toMatchObject(WAITING);

      onChange.mockClear();
      await setWaiting('own', 'CrashLoopBackOff');
      await waitFor(() => {
        expect(onChange).toHaveBeenCalled();
        expect(health().message).toBe('own crashes (0 restarts)');
      });
      expect(podReads()[0][0]).toContain('labelSelector=app%3Dweb');

      await setStatus('deployment/web', counts(2));
      await waitFor(() => expect(health().status).toBe('Healthy'));
      get.mockClear();
      await cluster.check(namespace, deployment);
      expect(podReads()).toEqual([]);
    } finally {
      live.close();
      get.mockRestore();
    }
  });
});
