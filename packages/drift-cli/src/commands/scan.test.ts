import { run, startControlPlane } from 'drift-testbed';
import { dirname } from 'node:path';
import { object, setUpCommand } from '../__testUtils__/command';

const { drift, write } = setUpCommand();
const PASSWORD = 'correct-horse-battery';

const deployment = name => ({
  ...object('Deployment', name),
  apiVersion: 'apps/v1',
  spec: {
    replicas: 3,
    selector: { matchLabels: { app: name } },
    template: {
      metadata: { labels: { app: name } },
      spec: { containers: [{ name: 'app', image: 'app:1' }] },
    },
  },
});

let cluster;
let chart;
const kubectl = (line, input?) =>
  cluster.kubectl(line.split(' '), input && JSON.stringify(input));
const helm = (...args) =>
  run('helm', args, { env: { KUBECONFIG: cluster.kubeconfig } });
const scan = (args, kubeconfig = cluster.kubeconfig) =>
  drift(['scan', ...args], { env: { KUBECONFIG: kubeconfig } });

async function report(args = [], kubeconfig?) {
  const { code, stdout } = await scan(['-o', 'json', ...args], kubeconfig);
  return { code, ...JSON.parse(stdout) };
}

const rowsOf = ({ findings }) =>
  findings
    .map(({ type, resource, field, desired, live }) =>
      [type, resource.kind, resource.name, field, desired, live]
        .filter(part => part !== undefined && part !== '')
        .map(part => (typeof part === 'object' ? JSON.stringify(part) : part))
        .join(' '),
    )
    .sort();

beforeAll(async () => {
  cluster = await startControlPlane({ controllers: true });
  chart = dirname(
    write('chart/Chart.yaml', {
      apiVersion: 'v2',
      name: 'a',
      version: '1.0.0',
    }),
  );
  const objects = [
    deployment('web'),
    object('ConfigMap', 'settings', { data: { size: '1', colour: 'red' } }),
    object('Secret', 'login', { stringData: { password: PASSWORD } }),
    object('Service', 'web', {
      spec: { selector: { app: 'web' }, ports: [{ port: 80 }] },
    }),
  ];
  objects.forEach((one, index) => write(`chart/templates/${index}.yaml`, one));
  await helm('install', 'web', chart, '-n', 'shop', '--create-namespace');
  await kubectl(
    '-n shop wait deployment/web --for=jsonpath={.status.replicas}',
  );
});
afterAll(() => cluster?.stop());

it('is silent on a new cluster with a chart installed, and on what a platform applies', async () => {
  const addOn = object('ConfigMap', 'add-on', { data: { a: '1' } });
  addOn.metadata.labels = { 'addonmanager.kubernetes.io/mode': 'Reconcile' };
  await kubectl('-n kube-system apply -f -', addOn);
  await kubectl('-n shop rollout restart deployment/web');
  expect(await report()).toMatchObject({
    code: 0,
    sync: 'Synced',
    findings: [],
    errors: [],
    notCompared: [],
    limits: expect.arrayContaining([expect.stringContaining('what Git has')]),
    groups: expect.arrayContaining([
      expect.objectContaining({
        title: 'Helm release shop/web',
        objectCount: 4,
      }),
    ]),
  });
});

describe('after edits', () => {
  let result;
  const group = title => result.groups.find(one => one.title === title);

  beforeAll(async () => {
    await kubectl('create namespace rogue');
    await kubectl('-n rogue apply -f -', deployment('applied'));
    for (const name of ['piped', 'reapplied'])
      await kubectl(
        '-n rogue apply --server-side --field-manager=pipeline -f -',
        deployment(name),
      );
    const reapplied = deployment('reapplied');
    reapplied.spec.replicas = 4;
    await kubectl('-n rogue apply -f -', reapplied);
    const subject = '{"kind":"User","name":"developer"}';
    for (const line of [
      '-n shop set image deployment/web app=app:<b>',
      `-n shop set env deployment/web NOTE=${PASSWORD}`,
      '-n shop patch configmap/settings -p {"data":{"colour":null}}',
      '-n shop patch secret/login -p {"stringData":{"password":"staple-staple"}}',
      '-n shop delete service/web',
      '-n rogue scale deployment/applied --replicas=5',
      '-n rogue scale deployment/piped --replicas=1',
      '-n rogue set env deployment/piped DEBUG=1',
      '-n shop run debug --image=shell',
      'create clusterrolebinding eks:admin --clusterrole=cluster-admin --user=developer',
      `patch clusterrolebinding cluster-admin -p {"subjects":[${subject}]}`,
    ])
      await kubectl(line);
    result = await report();
  });

  it("holds a release's objects against Helm's copy, and puts the worst first", () => {
    expect(result).toMatchObject({ code: 1, sync: 'OutOfSync' });
    expect(result.groups[0].title).toBe('Helm release shop/web');
    expect(rowsOf(result.groups[0])).toEqual([
      'added Deployment web spec.template.spec.containers[name=app].env[name=NOTE] {"name":"NOTE","value":"(hidden)"}',
      'changed Deployment web spec.template.spec.containers[name=app].image app:1 app:<b>',
      'changed Secret login data.password (hidden) (hidden)',
      'missing Service web',
      'removed ConfigMap settings data.colour red',
    ]);
  });

  it('goes by field ownership under server-side apply, also for a default and for an apply by hand', () => {
    expect(rowsOf(group('Deployed by pipeline'))).toEqual([
      'added Deployment piped spec.template.spec.containers[name=app].env[name=DEBUG] {"name":"DEBUG","value":"1"}',
      'changed Deployment piped spec.replicas 1',
      'changed Deployment reapplied spec.replicas 4',
    ]);
  });

  it('goes by last-applied for what kubectl applied, which is in no deployment', () => {
    expect(
      rowsOf(group('Applied with kubectl, by a person or a pipeline')),
    ).toEqual([
      'changed Deployment applied spec.replicas 3 5',
      'unmanaged Deployment applied',
    ]);
  });

  it("lists what was made by hand, and edits of Kubernetes' own objects", () => {
    expect(rowsOf(group('Made by hand'))).toEqual([
      'unmanaged ClusterRoleBinding eks:admin',
      'unmanaged Namespace rogue',
      'unmanaged Pod debug',
    ]);
    expect(
      rowsOf(group('Made by Kubernetes, its platform or a controller')),
    ).toEqual([
      expect.stringMatching(/^changed ClusterRoleBinding cluster-admin subj/),
    ]);
    expect(result.findings).toHaveLength(14);
  });

  it.each([
    ['text', 'Gives cluster-admin to User developer'],
    ['markdown', '+ app:<b>'],
    ['html', '<ins>+ app:&#60;b&#62;</ins>'],
  ])('prints %s without a secret', async (format, text) => {
    const { stdout, stderr } = await scan(['-o', format, '--verbose']);
    expect(stdout).toContain(text);
    expect(stdout).toContain('What a scan without Git cannot know');
    expect(stdout).not.toMatch(/battery|staple/);
    expect(stderr).toBe('');
  });

  it('keeps to one namespace', async () => {
    const { findings } = await report(['--namespace', 'shop']);
    expect(findings.map(({ resource }) => resource.namespace)).toEqual(
      Array(6).fill('shop'),
    );
  });

  it('says which kinds it may not read, and finds the edits in the rest', async () => {
    await kubectl(
      'create clusterrole few --verb=list --resource=deployments,hpa',
    );
    await kubectl('-n shop create serviceaccount few');
    await kubectl(
      'create clusterrolebinding few --clusterrole=few --serviceaccount=shop:few',
    );
    const token = await cluster.accounts.createToken('shop', 'few');
    const kubeconfig = write('few', {
      clusters: [
        {
          name: 'a',
          cluster: {
            server: cluster.url,
            'certificate-authority': cluster.caFile,
          },
        },
      ],
      users: [{ name: 'a', user: { token } }],
      contexts: [{ name: 'a', context: { cluster: 'a', user: 'a' } }],
      'current-context': 'a',
    });
    result = await report([], kubeconfig);
    expect(result).toMatchObject({ code: 2, sync: 'Unknown' });
    expect(result.errors).toContain(
      'Missing RBAC verb "list" on configmaps of cluster a',
    );
    expect(result.limits.at(-1)).toMatch(/^Secrets, which/);
    expect(rowsOf(group('Helm release shop/web'))).toContain(
      'changed Deployment web spec.template.spec.containers[name=app].image app:<b>',
    );
  });
});

describe('edits that pass for something else', () => {
  const rowsIn = async (...args) => rowsOf(await report(args));

  beforeAll(async () => {
    await helm('install', 'web', chart, '-n', 'sly', '--create-namespace');
  });

  it('is in doubt after a failed upgrade, which may hide a removal', async () => {
    await kubectl('-n sly patch configmap/settings -p {"data":{"size":null}}');
    await kubectl(
      '-n sly create secret generic other --from-literal=token=other-token-value',
    );
    const hook = object('ConfigMap', 'Not_A_Name');
    hook.metadata.annotations = { 'helm.sh/hook': 'pre-upgrade' };
    write('chart/templates/hook.yaml', hook);
    await expect(helm('upgrade', 'web', chart, '-n', 'sly')).rejects.toThrow();
    expect(await report(['-n', 'sly'])).toMatchObject({
      code: 2,
      sync: 'Unknown',
      notCompared: [{ reason: expect.stringContaining('is failed') }],
    });
  });

  it("finds an apply under any name, and hides a copy of another's Secret", async () => {
    const edited = deployment('web');
    edited.spec.template.spec.containers[0].image = 'app:hotfix';
    await kubectl(
      '-n sly apply --server-side --force-conflicts --field-manager=hotfix -f -',
      edited,
    );
    await kubectl('-n sly set env deployment/web X=other-token-value');
    const rows = (await rowsIn('-n', 'sly')).join('\n');
    expect(rows).toContain('image app:hotfix');
    expect(rows).toContain('{"name":"X","value":"(hidden)"}');
  });

  it('finds a scale to zero, for which the server records no manager', async () => {
    const stopped = deployment('stopped');
    delete stopped.spec.replicas;
    await kubectl(
      '-n sly apply --server-side --field-manager=pipeline -f -',
      stopped,
    );
    await kubectl('-n sly scale deployment/stopped --replicas=0');
    expect(await rowsIn('-n', 'sly')).toContain(
      'changed Deployment stopped spec.replicas 0',
    );
  });

  it('finds grants of cluster-admin, a copy, and what a controller has added to', async () => {
    const binding = (name, role, labels?) => ({
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRoleBinding',
      metadata: { name, labels },
      roleRef: {
        apiGroup: 'rbac.authorization.k8s.io',
        kind: 'ClusterRole',
        name: role,
      },
      subjects: [{ kind: 'User', name: 'developer' }],
    });
    await kubectl(
      'apply -f -',
      binding('marked', 'cluster-admin', {
        'kubernetes.io/cluster-service': 'true',
      }),
    );
    await kubectl('apply -f -', binding('system:node', 'system:node'));
    const copy = deployment('copy');
    copy.metadata.annotations = {
      'meta.helm.sh/release-name': 'web',
      'meta.helm.sh/release-namespace': 'sly',
    };
    await kubectl('-n sly create -f -', copy);
    for (const line of [
      'create clusterrolebinding local-path-a --clusterrole=cluster-admin --user=developer',
      'create namespace labelled',
      'label namespace labelled a=1 b=2 --field-manager=mesh-controller',
      '-n sly wait deployment/copy --for=jsonpath={.status.replicas}',
    ])
      await kubectl(line);
    expect(await rowsIn()).toEqual(
      expect.arrayContaining([
        expect.stringMatching(/ ClusterRoleBinding system:node subjects/),
        'unmanaged ClusterRoleBinding local-path-a',
        'unmanaged ClusterRoleBinding marked',
        'unmanaged Deployment copy',
        'unmanaged Namespace labelled',
      ]),
    );
  });

  it('is not green on a damaged record, or a namespace that does not exist', async () => {
    await kubectl(
      '-n sly patch secret/sh.helm.release.v1.web.v2 -p {"stringData":{"release":"x"}}',
    );
    for (const [namespace, error] of [
      ['sly', 'The record of Helm release sly/web is damaged or too large'],
      ['typo', 'Namespace typo is empty or does not exist'],
    ])
      expect(await report(['-n', namespace])).toMatchObject({
        code: 2,
        errors: [error],
      });
  });
});

it('exits 2 with the cause when there is no cluster', async () => {
  const { code, stdout, stderr } = await scan([], '/nowhere');
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toMatch(/kubeconfig/);
});
