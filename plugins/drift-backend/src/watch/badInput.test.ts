import { freePorts, waitFor } from 'drift-testbed';
import { load } from 'js-yaml';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startPortal } from '../__testUtils__/portal';
import { manifests, startWorld } from '../__testUtils__/world';

jest.setTimeout(120_000);

const CLUSTER = 'backstage.io/kubernetes-cluster';
const READ = ['get', 'list', 'watch'];
const rule = (resources, verbs = READ) => ({
  apiGroups: ['', 'apps', 'autoscaling'],
  resources,
  verbs,
});

let world;
let portal;

beforeAll(async () => {
  world = await startWorld();
  const { cluster, clusterConfig } = world;
  const reader = async (name, rules) =>
    clusterConfig(
      name,
      (await cluster.accounts.createReader(name, rules)).token,
    );
  const [closedPort] = await freePorts(0);
  const config = world.config(
    await reader('no-watch', [rule(['*'], ['get', 'list'])]),
    await reader('no-configmaps', [
      rule(['deployments', 'secrets', 'horizontalpodautoscalers']),
    ]),
    await reader('no-secrets', [rule(['deployments', 'configmaps'])]),
    await reader('narrow', []),
    await reader('no-longer', [rule(['*'])]),
    clusterConfig('bad-token', 'not-a-token'),
    {
      ...clusterConfig('offline', 'token'),
      url: `https://127.0.0.1:${closedPort}`,
    },
    { ...clusterConfig('personal', undefined), authProvider: 'oidc' },
  );
  const clusters = [
    {
      name: 'from-file',
      kubeconfig: (await cluster.accounts.createReader('from-file')).kubeconfig,
    },
  ];
  const scope = {
    locations: [`url:${world.repositoryUrl}/*`],
    repositories: [`${world.git.url}/acme/*`],
    refs: ['main', 'HEAD', 'release-*'],
    clusters: ['main', 'no-*', 'narrow', 'bad-token', 'offline', 'personal'],
    namespaces: ['team-*'],
  };
  const fileScope = {
    ...scope,
    clusters: ['from-file'],
    namespaces: ['team-file'],
  };
  portal = await startPortal(
    { ...config, drift: { clusters, scopes: [scope, fileScope] } },
    { entities: [await world.deploy('team-good')] },
  );
});

afterAll(async () => {
  await portal?.stop();
  await world?.stop();
});

const unknown = (type, message) => ({
  sync: 'Unknown',
  health: 'Unknown',
  targets: [
    {
      sync: 'Unknown',
      problem: { type, message: expect.stringMatching(message) },
    },
  ],
});

describe('one bad target', () => {
  const list = item => ({
    'drift/targets': JSON.stringify([{ name: 'only', ...item }]),
  });
  const other = (kind, metadata) =>
    `{apiVersion: ${kind[0]}, kind: ${kind[1]}, metadata: ${metadata}}`;
  const cases = {
    'wrong-path': [
      () => ({ 'drift/path': 'nowhere' }),
      'source',
      /^nowhere does not exist$/,
    ],
    'path-outside': [
      () => ({ 'drift/path': '../../etc' }),
      'config',
      /leads out of the repository/,
    ],
    'link-outside': [
      () => ({ 'drift/path': 'link.yaml' }),
      'source',
      /link\.yaml leads out of the repository/,
    ],
    'no-objects': [
      () => ({ 'drift/path': 'notes' }),
      'source',
      /notes holds no Kubernetes objects/,
    ],
    'broken-yaml': [
      () => ({ 'drift/path': 'broken' }),
      'source',
      /^broken\/app\.yaml:4: /,
    ],
    'no-repository': [
      () => list({ repository: `${world.git.url}/acme/absent` }),
      'source',
      /Cannot read Git repository .*absent/,
    ],
    'no-branch': [
      () => list({ ref: 'release-9' }),
      'source',
      /has no branch or tag "release-9"/,
    ],
    'option-as-url': [
      () => list({ repository: '--upload-pack=true' }),
      'config',
      /plain http\(s\) URL/,
    ],
    'bad-list': [
      () => ({ 'drift/targets': '- name: a\n  paht: b' }),
      'config',
      /drift\/targets, item 1: .*paht/,
    ],
    'unknown-cluster': [
      () => ({ [CLUSTER]: 'moon' }),
      'config',
      /Unknown cluster "moon"\. The portal has: main, /,
    ],
    'no-cluster': [
      () => ({ [CLUSTER]: '' }),
      'config',
      /several clusters\. Set backstage\.io\/kubernetes-cluster/,
    ],
    offline: [
      () => ({ [CLUSTER]: 'offline' }),
      'cluster',
      /Cannot reach cluster offline: .*ECONNREFUSED/,
    ],
    'bad-token': [
      () => ({ [CLUSTER]: 'bad-token' }),
      'cluster',
      /rejected the credentials/,
    ],
    'user-provider': [
      () => ({ [CLUSTER]: 'personal' }),
      'cluster',
      /"oidc" needs a signed-in user.*drift\.clusters/,
    ],
    'no-watch': [
      () => ({ [CLUSTER]: 'no-watch' }),
      'cluster',
      /Missing RBAC verb "watch" on deployments\.apps in namespace team-good/,
    ],
    'no-list': [
      () => ({ [CLUSTER]: 'no-configmaps' }),
      'cluster',
      /^Missing RBAC verb "list" on configmaps in namespace team-good/,
    ],
    'other-location': [
      () => ({
        'backstage.io/managed-by-location': `url:${world.repositoryUrl}/../other/src/branch/main/catalog-info.yaml`,
      }),
      'scope',
      /registered from .*acme\/other/,
    ],
    'other-repository': [
      () => list({ repository: `${world.git.url}/acme/../rival/services` }),
      'scope',
      /repository .*\d\/rival\/services/,
    ],
    'other-ref': [() => list({ ref: 'feature' }), 'scope', /read ref feature/],
    'other-namespace': [
      () => ({ 'drift/path': 'foreign.yaml' }),
      'scope',
      /read namespace kube-system, as Secret kube-system\/x needs/,
    ],
    'mixed-scopes': [
      () => ({ [CLUSTER]: 'from-file' }),
      'scope',
      /read namespace team-good/,
    ],
    'cluster-scoped': [
      () => ({ 'drift/path': 'role.yaml' }),
      'scope',
      /read cluster-scoped objects, as ClusterRole admin needs/,
    ],
  };

  beforeAll(async () => {
    writeFileSync(join(world.folder, 'outside.yaml'), manifests('team-good'));
    symlinkSync(
      join(world.folder, 'outside.yaml'),
      join(world.repository.folder, 'link.yaml'),
    );
    await world.repository.commit({
      'notes/README.md': 'Nothing yet',
      'broken/app.yaml':
        'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a: b\n',
      'foreign.yaml': other(
        ['v1', 'Secret'],
        '{name: x, namespace: kube-system}',
      ),
      // A namespace on a cluster-scoped object must not pass for being inside that namespace.
      'role.yaml': other(
        ['rbac.authorization.k8s.io/v1', 'ClusterRole'],
        '{name: admin, namespace: team-good}',
      ),
    });
    const good = {
      'drift/path': 'team-good/k8s',
      'backstage.io/kubernetes-namespace': 'team-good',
    };
    await portal.register(
      ...Object.entries(cases).map(([name, [annotations]]) =>
        world.entity(name, { ...good, ...annotations() }),
      ),
    );
  });

  afterAll(() =>
    Promise.all(Object.keys(cases).map(name => portal.unregister(name))),
  );

  it.each(Object.keys(cases))(
    '%s is Unknown with its cause, and others go on',
    async name => {
      const [, type, message] = cases[name];
      expect(
        (await portal.until(name, unknown(type, message))).findings,
      ).toEqual([]);
      await portal.until('team-good', { sync: 'Synced' });
    },
  );

  it('shows config that lifts a refusal', async () => {
    const { targets } = await portal.until(
      'cluster-scoped',
      unknown('scope', /cluster-scoped/),
    );
    const { drift } = load(targets[0].problem.suggestedConfig);
    const entity = world.entity('cluster-scoped', {
      'drift/path': 'role.yaml',
    });
    const allowed = await startPortal(
      { ...world.config(), drift },
      { entities: [entity] },
    );
    try {
      expect(
        (
          await allowed.until('cluster-scoped', {
            targets: [{ objectCount: 1 }],
          })
        ).targets[0].problem,
      ).toBeUndefined();
    } finally {
      await allowed.stop();
    }
  });
});

describe('narrow access', () => {
  it('reads a cluster from a kubeconfig', async () => {
    await portal.register(
      await world.deploy('team-file', { [CLUSTER]: 'from-file' }),
    );
    expect(
      (await portal.until('team-file', { sync: 'Synced' })).targets[0].cluster,
    ).toBe('from-file');
  });

  it('lists withheld Secrets as not compared, and needs autoscalers only when replicas differ', async () => {
    await portal.register(
      await world.deploy('team-partial', { [CLUSTER]: 'no-secrets' }),
    );
    expect(
      (await portal.until('team-partial', { sync: 'Synced' })).targets[0]
        .notCompared,
    ).toMatchObject([
      {
        resource: { kind: 'Secret' },
        reason: expect.stringContaining('"list" on secrets'),
      },
    ]);
    await world.cluster.kubectl([
      '-n',
      'team-partial',
      'scale',
      'deployment/team-partial',
      '--replicas=3',
    ]);
    await portal.until(
      'team-partial',
      unknown('cluster', /"list" on horizontalpodautoscalers/),
    );
  });

  it('keeps a finding and its exception while its Secret is withheld', async () => {
    const name = 'team-sealed';
    const entity = await world.deploy(name, { [CLUSTER]: 'no-longer' });
    await world.cluster.kubectl([
      '-n',
      name,
      'patch',
      `secret/${name}`,
      '-p',
      '{"stringData":{"password":"x"}}',
    ]);
    await portal.register(entity);
    const { entityRef, findings } = await portal.until(name, {
      sync: 'OutOfSync',
    });
    const expiresAt = new Date(Date.now() + 3_600_000).toISOString();
    const { body } = await portal.call('developer', 'POST', 'exceptions', {
      entityRef,
      findingIds: [findings[0].id],
      reason: 'Rotation',
      expiresAt,
    });
    await portal.call('team-lead', 'POST', `exceptions/${body.id}/approve`);

    await world.cluster.accounts.createReader('no-longer', [
      rule(['deployments', 'configmaps']),
    ]);
    // An open watch outlives its permission, so it is cut.
    await world.cluster.stopApiServer();
    await world.cluster.startApiServer();
    await portal.until(name, {
      findings: [],
      targets: [{ notCompared: [{ withheld: true }] }],
    });
    await world.cluster.accounts.createReader('no-longer', [rule(['*'])]);
    expect(
      (await portal.until(name, { sync: 'Excepted' })).findings,
    ).toMatchObject(
      findings.map(({ id, firstSeenAt }) => ({ id, firstSeenAt })),
    );
  });

  it('watches one namespace once a RoleBinding grants it', async () => {
    await portal.register(
      await world.deploy('team-narrow', { [CLUSTER]: 'narrow' }),
    );
    await portal.until(
      'team-narrow',
      unknown('cluster', /Missing RBAC verb "list"/),
    );
    await world.cluster.kubectl([
      '-n',
      'team-narrow',
      'create',
      'rolebinding',
      'drift',
      '--clusterrole=drift-read',
      '--serviceaccount=kube-system:narrow',
    ]);
    await portal.until('team-narrow', { sync: 'Synced' });
    await world.setData('team-narrow', { colour: 'blue' });
    const { sync } = await portal.until('team-narrow', {
      findings: [
        { live: 'blue' },
        { type: 'unmanaged', resource: { kind: 'RoleBinding' } },
      ],
    });
    expect(sync).toBe('OutOfSync');
  });
});

describe('an outage', () => {
  const commit = text =>
    world.repository.commit({ 'team-yaml/k8s/more.yaml': text });
  const outages = {
    'team-git': [
      () => (world.git.available = false),
      () => (world.git.available = true),
      'source',
      /503/,
    ],
    'team-yaml': [
      () => commit('kind: [\n'),
      () => commit(null),
      'source',
      /more\.yaml:\d/,
    ],
    'team-list': [
      () =>
        portal.register(world.entity('team-list', { 'drift/targets': '[' })),
      () => portal.register(world.entity('team-list')),
      'config',
      /drift\/targets, line/,
    ],
    'team-path': [
      () =>
        portal.register(world.entity('team-path', { 'drift/path': './k8z' })),
      () => portal.register(world.entity('team-path')),
      'source',
      /k8z does not exist/,
    ],
    'team-api': [
      () => world.cluster.stopApiServer(),
      () => world.cluster.startApiServer(),
      'cluster',
      /Cannot reach cluster main/,
    ],
  };

  it.each(Object.keys(outages))(
    'of %s loses nothing and ends without a restart',
    async name => {
      const [begin, end, type, message] = outages[name];
      const entity = await world.deploy(name);
      await world.setData(name, { colour: 'blue' });
      await portal.register(entity);
      const { findings } = await portal.until(name, { sync: 'OutOfSync' });

      await begin();
      const during = await portal.until(name, unknown(type, message));
      const refusal = {
        message: expect.stringContaining('The target is Unknown'),
      };
      expect(during.findings).toEqual(
        findings.map(finding => ({
          ...finding,
          revertRefusal: refusal,
          adoptRefusal: refusal,
        })),
      );
      expect(during.targets[0].lastGood).toEqual({
        sync: 'OutOfSync',
        health: 'Progressing',
        checkedAt: expect.any(String),
      });

      await end();
      // A starting API server serves some APIs before others, and what can be read counts already.
      const after = await waitFor(async () => {
        const status = await portal.status(name);
        expect(status.targets[0].problem).toBeUndefined();
        expect(status.sync).toBe('OutOfSync');
        return status;
      });
      expect(after.findings).toEqual(findings);
      await world.setData(name, { colour: 'red' });
      await portal.until(name, { sync: 'Synced' });
      expect((await portal.journal(name)).map(entry => entry.type)).toEqual([
        'finding.resolved',
        'finding.opened',
      ]);
    },
  );
});
