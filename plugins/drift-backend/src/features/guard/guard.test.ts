import { startPostgres, waitFor } from 'drift-testbed';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  configMap,
  documents,
  startArgoWorld,
} from '../../__testUtils__/argoCd';
import { startAuditedWorld } from '../../__testUtils__/auditedWorld';
import {
  EVERYTHING,
  component,
  startPortal,
  user,
} from '../../__testUtils__/portal';
import { databaseConfig, inMs } from '../../__testUtils__/requests';
import { manifests } from '../../__testUtils__/world';
import { WRITES, allowWrites, writeScope } from '../../__testUtils__/writing';
import { serviceOn } from '../holds/__testUtils__/asking';
import { SHIPPED, digestOf } from './policy';

jest.setTimeout(180_000);

const ROOT = resolve(__dirname, '../../../../..');
const GUARD = join(ROOT, 'deploy/guard.yaml');
const [DEVELOPER, LEAD, BY_EMAIL] = [
  'oidc:developer',
  'oidc:team-lead',
  'oidc:Dev@example.com',
];
const PEOPLE = [DEVELOPER, LEAD, BY_EMAIL, 'ci-robot'];
/** No scope names `1st`, so it rests on its Namespace's label. */
const PLAIN = ['warned', 'locked', 'other', 'free', '1st'];
const RULES = [
  { namespaces: ['warned'], mode: 'warn' },
  { clusters: ['elsewhere'], namespaces: ['free'], mode: 'deny' },
  { namespaces: ['lock*', 'other', 'healed', '1st'], mode: 'deny' },
];
const definitionOf = (kind, plural) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `${plural}.example.com` },
  spec: {
    group: 'example.com',
    scope: 'Namespaced',
    names: { kind, plural },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        schema: {
          openAPIV3Schema: {
            type: 'object',
            'x-kubernetes-preserve-unknown-fields': true,
          },
        },
      },
    ],
  },
});
const nested = leaf =>
  [...'abcdefghijkl'].reduce((at, key) => ({ [key]: at }), leaf);
const ports = (...modes) =>
  modes.map((mode, index) => ({
    name: `port ${index}`,
    port: 80 + index,
    mode,
  }));
const LOCKED = `${manifests('locked')}---\n${documents(
  {
    apiVersion: 'example.com/v1',
    kind: 'Widget',
    metadata: { name: 'locked' },
    spec: {
      rules: [],
      mixed: [1, null, { name: 5 }, ['a']],
      deep: nested(1),
      ports: ports('a', 'a'),
      sidecars: [{ name: 'first' }, { name: 'second' }],
      extras: {},
    },
  },
  {
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'ClusterRole',
    metadata: { name: 'locked:read all' },
  },
  configMap('scratch', { a: '1' }),
  configMap('bare', { a: '1' }),
  definitionOf('Gizmo', 'gizmos'),
)}`;

let world;
let postgres;
let portal;
let entities;

const service = name => serviceOn(() => portal, name);

/** kubectl as a person, from a line whose arguments hold no spaces. */
function run(person, namespace, line, input?) {
  const { userKubeconfigs, kubeconfig } = world.cluster;
  const args = [
    `--kubeconfig=${userKubeconfigs[person] ?? kubeconfig}`,
    `--cache-dir=${join(world.folder, 'cache')}`,
    `--namespace=${namespace}`,
    ...(Array.isArray(line) ? line : line.split(' ')),
  ];
  return new Promise(done => {
    const child = execFile('kubectl', args, (error, _stdout, said) =>
      done({ isDone: !error, said }),
    );
    child.stdin.end(input);
  });
}

const ALLOWED = { isDone: true, said: '' };
const REFUSED = {
  isDone: false,
  said: expect.stringContaining('Git manages it'),
};

let turn = 0;
const edit = (person, name, more = '') =>
  run(
    person,
    name,
    `annotate deployment/${name} --overwrite turn=${++turn}${more}`,
  );
const becomes = (expected, person, name) =>
  waitFor(async () => expect(await edit(person, name)).toEqual(expected));
const admin = line => world.cluster.kubectl(line.split(' '));
const guardOf = (name, expected) =>
  waitFor(async () =>
    expect((await portal.status(name)).targets[0].guard).toEqual(expected),
  );
const inForce = (name, mode = 'deny') => guardOf(name, { mode, keys: [] });
const troubled = (name, problem) =>
  guardOf(name, {
    mode: 'deny',
    keys: [],
    problem: expect.stringMatching(problem),
  });

async function start(rules = RULES) {
  portal = await startPortal(
    {
      ...world.config(),
      ...databaseConfig('postgres', postgres),
      drift: {
        writes: WRITES,
        scopes: [
          writeScope({ namespaces: ['healed'], deployers: true }),
          EVERYTHING,
        ],
        audit: {
          clusters: [
            { name: 'main', subjects: ['service'], usernamePrefix: 'oidc:' },
          ],
        },
        comparison: {
          ignore: [
            { namespace: 'locked', path: 'metadata.labels["cost/*"]' },
            { kind: 'Widget', path: 'spec.ports[port=80].mode' },
            { kind: 'Widget', path: 'spec.sidecars[name=proxy]' },
            { kind: 'Widget', path: 'spec.extras.items[name=proxy]' },
            ...Array.from({ length: 10 }, (_, tool) => ({
              kind: 'Widget',
              path: `metadata.annotations["tool-${tool}.example.com/last-updated"]`,
            })),
            { name: 'scratch', path: '*' },
          ].map(rule => ({ ...rule, reason: 'Noise' })),
        },
        guard: { rules, exempt: { users: ['ci-*'], groups: ['operators'] } },
      },
    },
    { entities },
  );
  world.relay.forwardTo(
    `${portal.url}/drift/clusters/main/audit`,
    portal.tokens.service,
  );
}

beforeAll(async () => {
  const audited = await startAuditedWorld(PEOPLE);
  const everything = [{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }];
  const { kubeconfig } = await audited.cluster.accounts.createReader(
    'argocd',
    everything,
  );
  [world, postgres] = await Promise.all([
    startArgoWorld({ account: kubeconfig, withApi: false }, audited),
    startPostgres(),
  ]);
  await allowWrites(world);
  await world.cluster.kubectl(
    ['apply', '-f', '-'],
    documents(
      definitionOf('Widget', 'widgets'),
      definitionOf('Gadget', 'gadgets'),
    ),
  );
  await admin('wait --for=condition=Established crd/widgets.example.com');
  await admin(
    'create clusterrolebinding others --clusterrole=cluster-admin --group=operators --group=system:nodes',
  );
  const developer = user('developer', 'storefront');
  developer.spec.profile = { email: 'dev@example.com' };
  entities = [developer, component('healed', { 'argocd/app-name': 'healed' })];
  for (const name of PLAIN)
    entities.push(
      await world.deploy(name, {}, name === 'locked' ? LOCKED : undefined),
    );
  await world.repository.commit({ 'healed/app.yaml': manifests('healed') });
  await world.argo.deploy(
    world.argo.application('healed', {
      syncPolicy: { automated: { selfHeal: true, prune: true } },
    }),
  );
  await world.argo.says('healed', { sync: { status: 'Synced' } });
  await start();
  for (const name of [...PLAIN, 'healed'])
    await portal.until(name, { sync: 'Synced' });
});

afterAll(async () => {
  await portal?.stop();
  await Promise.all([world?.stop(), postgres?.stop()]);
});

it('walks each depth alike', () => {
  const steps = readFileSync(GUARD, 'utf8')
    .match(/name: depth(?!1\n)\d+\n( {6,}.*\n)+/g)
    .map((text, index) =>
      text
        .replace(`depth${index + 2}\n`, '')
        .replaceAll(`depth${index + 1}[`, '['),
    );
  expect(steps).toEqual(Array(9).fill(steps[0]));
});

describe('rolling out', () => {
  const rollOut = async (query = '') =>
    (await portal.call('platform-admin', 'GET', `guard/rollout${query}`)).body;

  it('says that the policy is missing', async () => {
    await troubled('locked', /policy is missing.*Apply deploy\/guard.yaml/);
    expect((await portal.status('free')).targets[0].guard).toBeUndefined();
  });

  it('lists whom it would have refused, and nobody who is exempt', async () => {
    await run(LEAD, 'other', 'set env deployment/other A=1 B=2');
    await run('ci-robot', 'other', 'label configmap/other a=b');
    await run('admin', 'other', 'label secret/other a=b');
    await run(LEAD, 'other', 'create configmap undeclared');
    await waitFor(async () => {
      const changes = await portal.changes('other');
      const named = changes.filter(one => one.field && one.madeBy.user);
      expect(new Set(named.map(({ madeBy }) => madeBy.user)).size).toBe(3);
    });

    expect(await rollOut()).toMatchObject({
      unaudited: [],
      callers: [
        {
          user: 'user:default/team-lead',
          tool: 'kubectl',
          entityRefs: ['component:default/other'],
          edits: 1,
        },
      ],
    });
    expect((await rollOut('?namespace=lock*')).callers).toEqual([]);
  });

  it('comes into force once the policy is applied', async () => {
    await admin(`apply -f ${GUARD}`);
    const stored = {};
    for (const plural of Object.keys(SHIPPED)) {
      const { items } = JSON.parse(await admin(`get ${plural} -o json`));
      stored[plural] = Object.fromEntries(
        items.map(item => [item.metadata.name, digestOf(item)]),
      );
    }
    expect(SHIPPED).toEqual(stored);

    await inForce('locked');
    await inForce('warned', 'warn');
    const { body } = await portal.call('platform-admin', 'GET', 'setup');
    expect(body.clusters[0].checks).toContainEqual(
      expect.objectContaining({ title: 'Guard', status: 'passed' }),
    );
  });

  it('warns and refuses with the owner and a link, and journals each once', async () => {
    const page = name =>
      portal.url.replace(/api$/, `catalog/default/component/${name}/drift`);
    const words = name =>
      `deployments.apps/${name} belongs to storefront. Git manages it. The next deployment may wipe an edit. Make the change in Git`;
    const posts = [];
    world.relay.onForwarded = body => posts.push(body);

    expect(await edit(DEVELOPER, 'warned')).toEqual({
      isDone: true,
      said: expect.stringContaining(
        `${words('warned')}. Its page: ${page('warned')}\n`,
      ),
    });
    expect(
      await run(DEVELOPER, 'locked', 'scale deployment/locked --replicas=0'),
    ).toEqual({
      isDone: false,
      said: expect.stringContaining(
        `${words('locked')}, or in an emergency break glass: press "Pause self-heal" and tick "Break glass" at ${page('locked')}\n`,
      ),
    });

    const entries = async name =>
      (await portal.journal(name)).filter(one => one.guarded);
    await waitFor(async () => expect(await entries('locked')).toHaveLength(1));
    await waitFor(() =>
      expect(posts.join()).toContain("drift-guard-deny' denied"),
    );
    for (const body of [...posts])
      await portal.call('service', 'POST', 'clusters/main/audit', body);
    const actor = 'user:default/developer';
    expect(await entries('warned')).toMatchObject([
      { type: 'guard.warned', actor, guarded: { action: 'edit' } },
    ]);
    expect(await entries('locked')).toMatchObject([
      {
        type: 'guard.refused',
        actor,
        target: 'default',
        guarded: {
          action: 'scale',
          object: 'deployments.apps/locked',
          namespace: 'locked',
        },
      },
    ]);
    expect((await rollOut()).callers).toContainEqual(
      expect.objectContaining({ user: actor, warnings: 1, refusals: 1 }),
    );
  });
});

describe('in deny', () => {
  const patch = (object, body) =>
    `patch ${object} --type=merge -p ${JSON.stringify(body)}`;
  const setPorts = (...modes) => [
    'patch',
    'widget/locked',
    '--type=merge',
    '-p',
    JSON.stringify({ spec: { ports: ports(...modes) } }),
  ];
  const setSidecars = (...names) =>
    patch('widget/locked', {
      spec: { sidecars: names.map(name => ({ name })) },
    });
  const stamp = { 'kubectl.kubernetes.io/restartedAt': 'now' };

  it.each(
    [
      'set env deployment/locked A=1',
      'scale deployment/locked --replicas=9',
      'label deployment/locked a=b',
      'rollout pause deployment/locked',
      'delete secret/locked',
      'delete --raw /api/v1/namespaces/locked/configmaps',
      'delete namespace locked --wait=false',
      'delete crd widgets.example.com --wait=false',
      ['delete', 'clusterrole', 'locked:read all'],
      patch('configmap/locked', { data: { size: null } }),
      patch('deployment/locked', {
        spec: { replicas: 3, template: { metadata: { annotations: stamp } } },
      }),
      `${patch('deployment/locked', { metadata: { annotations: { a: 'b' } } })} --subresource=status`,
      patch('widget/locked', { spec: { rules: [{}] } }),
      patch('widget/locked', { spec: { rules: [{ from: [] }] } }),
      patch('widget/locked', { spec: { rules: null } }),
      patch('widget/locked', { spec: { mixed: [1, null, { name: 6 }, 'a'] } }),
      patch('widget/locked', {
        spec: { mixed: [{ name: {} }, { name: null }] },
      }),
      patch('widget/locked', { spec: { deep: nested(2) } }),
      setPorts('a', 'b'),
      setSidecars('proxy', 'second', 'first'),
      setSidecars('proxy', 'second'),
      setSidecars('proxy'),
      setSidecars(),
      patch('widget/locked', { spec: { extras: null } }),
      patch('widget/locked', { spec: { extras: [] } }),
      patch('widget/locked', { spec: null }),
    ].map(line => [line]),
  )('refuses %s', async line => {
    expect(await run(DEVELOPER, 'locked', line)).toEqual(REFUSED);
  });

  it.each(['apply', 'apply --server-side --force-conflicts', 'replace'])(
    'refuses %s, also of a very large edit',
    async verb => {
      const keys = Array.from({ length: 15_000 }, (_, key) => [key, '']);
      const large = configMap('locked', Object.fromEntries(keys));
      expect(
        await run(DEVELOPER, 'locked', `${verb} -f -`, documents(large)),
      ).toEqual(REFUSED);
    },
  );

  it.each([
    ['with no free field', 'other', {}],
    ['that comes with a restart', 'other', stamp],
    ['beside a free field', 'locked', {}],
  ])(
    'refuses an edit that is too large to walk through, %s',
    async (_, name, annotations) => {
      const live = JSON.parse(
        await admin(`-n ${name} get deployment/${name} -o json`),
      );
      const { metadata, spec } = live.spec.template;
      metadata.annotations = annotations;
      spec.containers[0].env = Array.from({ length: 8000 }, (__, key) => ({
        name: `A${key}`,
        valueFrom: { secretKeyRef: { name: 'a', key: 'a' } },
      }));
      live.metadata = { name };
      expect(
        await run(DEVELOPER, name, 'replace -f -', JSON.stringify(live)),
      ).toEqual(REFUSED);
    },
  );

  it.each([400, 990, 8000])(
    'refuses an edit that hides among %i free ones',
    async count => {
      const labels = Object.fromEntries(
        Array.from({ length: count }, (_, key) => [
          `cost/${'a'.repeat(50)}${key}`,
          '',
        ]),
      );
      const live = JSON.parse(
        await admin('-n locked get configmap/locked -o json'),
      );
      Object.assign(live, { metadata: { name: 'locked', labels }, data: {} });
      expect(
        await run(DEVELOPER, 'locked', 'replace -f -', JSON.stringify(live)),
      ).toEqual(REFUSED);
    },
  );

  it.each([300, 990])(
    'refuses an item that hides among %i free ones',
    async count => {
      const names = [...Array(count).fill('proxy'), 'first', 'second', 'third'];
      expect(await run(DEVELOPER, 'locked', setSidecars(...names))).toEqual(
        REFUSED,
      );
    },
  );

  it.each([
    ['two keys give one path', { 'x y': { z: 1 }, x: { 'y z': 2 } }],
    ['a name is very long', { long: [{ name: 'a'.repeat(600_000) }] }],
    [
      'many items meet many free paths',
      { ['a'.repeat(200)]: Array(900).fill({ name: 'a' }) },
    ],
  ])(
    'refuses an edit that the walk would fail on, since %s',
    async (_, spec) => {
      const live = JSON.parse(
        await admin('-n locked get widget/locked -o json'),
      );
      Object.assign(live.spec, spec);
      // Or kubectl would copy the edit into one of them.
      delete live.metadata.annotations;
      expect(
        await run(DEVELOPER, 'locked', 'replace -f -', JSON.stringify(live)),
      ).toEqual(REFUSED);
    },
  );

  it('allows a restart where no field is free', async () => {
    expect(
      await run(DEVELOPER, 'other', 'rollout restart deployment/other'),
    ).toEqual(ALLOWED);
  });

  it.each([
    'rollout restart deployment/locked',
    'label configmap/scratch a=b',
    'delete configmap/scratch',
    `${patch('deployment/locked', { status: { replicas: 1 } })} --subresource=status`,
    'set env deployment/locked A=1 --dry-run=server',
    'delete configmap/locked --dry-run=server',
    'label deployment/locked cost/centre=7',
    'label namespace locked a=b',
    'annotate configmap/locked notified.notifications.argoproj.io=none',
    'label crd widgets.example.com a=b',
    'delete --raw /apis/apiextensions.k8s.io/v1/customresourcedefinitions/gadgets.example.com',
    'run pod --image=app:1',
    'delete pod/pod --wait=false',
    'create configmap locked-too',
    'label configmap/locked-too a=b',
    'delete configmap/locked-too',
  ])('allows %s', async line => {
    expect(await run(DEVELOPER, 'locked', line)).toEqual(ALLOWED);
  });

  it('allows a free field of one port', async () => {
    expect(await run(DEVELOPER, 'locked', setPorts('b', 'a'))).toEqual(ALLOWED);
  });

  it('allows a free item to come and go anywhere in its list', async () => {
    const setExtras = items =>
      patch('widget/locked', { spec: { extras: { items } } });
    for (const line of [
      setSidecars('proxy', 'first', 'second'),
      setSidecars('first', 'proxy', 'second'),
      setSidecars('first', 'second'),
      setExtras([{ name: 'proxy' }]),
      setExtras(null),
    ])
      expect(await run(DEVELOPER, 'locked', line)).toEqual(ALLOWED);
  });

  it('allows an apply of what Git has', async () => {
    expect(await run(DEVELOPER, 'locked', 'apply -f -', LOCKED)).toEqual(
      ALLOWED,
    );
  });

  it('allows a server-side apply that adds only empty metadata', async () => {
    const widget = {
      ...JSON.parse(await admin('-n locked get widget/locked -o json')),
      metadata: { name: 'locked', labels: {}, finalizers: [] },
    };
    const line = 'apply --server-side --field-manager=chart -f -';
    expect(await run(DEVELOPER, 'locked', line, documents(widget))).toEqual(
      ALLOWED,
    );
  });

  it.each([
    ['an exempt user', 'ci-robot', ''],
    ['an exempt group', LEAD, ' --as=somebody --as-group=operators'],
    ['a node', LEAD, ' --as=system:node:one --as-group=system:nodes'],
    [
      'a service account',
      LEAD,
      ' --as=system:serviceaccount:kube-system:argocd',
    ],
    ['system:masters', 'admin', ''],
  ])('lets %s through', async (_, person, more) => {
    expect(await edit(person, 'other', more)).toEqual(ALLOWED);
  });

  it('leaves a namespace alone that no rule names for this cluster', async () => {
    expect(await edit(DEVELOPER, 'free')).toEqual(ALLOWED);
  });

  it('frees a handed-over field, and no other, until the end', async () => {
    const locked = service('locked');
    const limit = size =>
      `set resources deployment/locked --limits=memory=${size}`;
    const handOver = await locked.handOver({
      manager: 'sizer',
      kind: 'Deployment',
      name: 'locked',
      path: 'spec.template.spec.containers[name=app].resources.limits',
    });
    await waitFor(async () =>
      expect(await run(LEAD, 'locked', limit('1Gi'))).toEqual(ALLOWED),
    );
    expect(
      await run(LEAD, 'locked', `${limit('2Gi')} --requests=cpu=1`),
    ).toEqual(REFUSED);

    await locked.revoke(handOver);
    await waitFor(async () =>
      expect(await run(LEAD, 'locked', limit(`${++turn}Gi`))).toEqual(REFUSED),
    );
  });

  it('follows Git when it drops an object', async () => {
    const [kept] = manifests('other').split('---');
    await world.repository.commit({ 'other/k8s/app.yaml': kept });
    await waitFor(async () =>
      expect(await run(LEAD, 'other', 'delete secret/other')).toEqual(ALLOWED),
    );
  });

  it('says where it holds for a target that reaches beyond its rules', async () => {
    const far = configMap('far', {});
    far.metadata.namespace = 'lockup';
    await admin('create namespace lockup');
    await admin('label namespace lockup drift/owner=storefront');
    await admin('-n lockup create configmap far');
    await world.repository.commit({ 'warned/k8s/far.yaml': documents(far) });
    await guardOf('warned', { mode: 'deny', onlyIn: ['lockup'], keys: [] });
    expect(await edit(DEVELOPER, 'warned')).toMatchObject({ isDone: true });
  });

  it('takes no parameters from a team’s namespace', async () => {
    const forged = configMap('drift-guard-deny', {}, { 'drift/guard': 'deny' });
    await run(DEVELOPER, 'locked', 'create -f -', documents(forged));
    await run(DEVELOPER, 'locked', 'label namespace locked drift/guard=off');
    expect(await edit(DEVELOPER, 'locked')).toEqual(REFUSED);
  });

  it('stays shut for a team that drops its claim', async () => {
    const first = service('1st');
    await run(DEVELOPER, '1st', 'label namespace 1st drift/owner-');
    await first.until({ targets: [{ problem: { type: 'claim' } }] });
    await sleep(2000);
    expect(await edit(DEVELOPER, '1st')).toEqual(REFUSED);
  });

  it.each([
    'patch validatingadmissionpolicies',
    'delete validatingadmissionpolicybindings',
    'create validatingadmissionpolicybindings',
  ])('gives Drift no right to %s', async right => {
    const line = `auth can-i ${right} --as=system:serviceaccount:drift:drift`;
    expect(await run('admin', 'drift', line)).toMatchObject({ isDone: false });
  });
});

describe('the key', () => {
  it('opens for one person and one target, holds Argo CD, and ties the changes to the pause', async () => {
    const healed = service('healed');
    const scale = (person, count) =>
      run(person, 'healed', `scale deployment/healed --replicas=${count}`);
    const replicas = () =>
      admin('-n healed get deployment/healed -o jsonpath={.spec.replicas}');
    expect((await scale(DEVELOPER, 5)).said).toContain(
      'Argo CD will wipe an edit of any field that Git sets.',
    );
    await run('admin', 'healed', 'label configmap/healed earlier=yes');
    await healed.until({ sync: 'OutOfSync' });

    const pause = await healed.pause();
    await waitFor(async () =>
      expect(await scale(DEVELOPER, 5)).toEqual(ALLOWED),
    );
    expect(
      await run(BY_EMAIL, 'healed', 'set image deployment/healed app=app:fix'),
    ).toEqual(ALLOWED);
    expect(await scale(LEAD, 6)).toEqual(REFUSED);
    expect(await edit(DEVELOPER, 'locked')).toEqual(REFUSED);
    await run('ci-robot', 'healed', 'label secret/healed by=robot');
    await guardOf('healed', {
      mode: 'deny',
      keys: [
        {
          exceptionId: pause.id,
          user: 'user:default/developer',
          usernames: [DEVELOPER, 'oidc:dev@example.com'],
          until: pause.expiresAt,
        },
      ],
    });
    await waitFor(async () => {
      const changes = await portal.changes('healed');
      expect(changes).toHaveLength(4);
      expect(
        changes
          .filter(({ madeUnder }) => madeUnder === pause.id)
          .map(({ live }) => live),
      ).toEqual(['app:fix', 5]);
    });

    // A second responder gets a key of their own, and its end leaves the first one's hold.
    const ask = caller =>
      healed.post(
        'exceptions',
        {
          entityRef: 'component:default/healed',
          kind: 'pause',
          target: pause.target,
          breakGlass: true,
          reason: 'Helping',
          expiresAt: inMs(60_000),
        },
        caller,
      );
    expect(await ask('developer')).toMatchObject({ status: 409 });
    const second = await ask('team-lead');
    expect(second).toMatchObject({ status: 201 });
    await becomes(ALLOWED, LEAD, 'healed');
    await healed.post(`exceptions/${second.body.id}/revoke`, {}, 'team-lead');
    await becomes(REFUSED, LEAD, 'healed');
    expect(await edit(DEVELOPER, 'healed')).toEqual(ALLOWED);
    await sleep(3000);
    expect(await replicas()).toBe('5');

    await healed.revoke(pause);
    await waitFor(async () => expect(await replicas()).toBe('2'));
    await becomes(REFUSED, DEVELOPER, 'healed');
  });

  it('waits for the approval of a pause, and works under the emergency switch', async () => {
    const locked = service('locked');
    const flip = action =>
      locked.post(`writes/${action}`, { reason: 'Doubt' }, 'platform-admin');
    expect(await flip('stop')).toMatchObject({ status: 200 });
    const pause = await locked.pause({ breakGlass: false });
    await sleep(2000);
    expect(await edit(DEVELOPER, 'locked')).toEqual(REFUSED);

    await locked.approve(pause);
    await becomes(ALLOWED, DEVELOPER, 'locked');
    expect(await edit(LEAD, 'locked')).toEqual(REFUSED);
    // Its managed fields go with its last value.
    const bare = data => documents(configMap('bare', data));
    await admin(
      '-n locked annotate configmap/bare kubectl.kubernetes.io/last-applied-configuration-',
    );
    expect(await run(DEVELOPER, 'locked', 'replace -f -', bare())).toEqual(
      ALLOWED,
    );
    await run('admin', 'locked', 'replace -f -', bare({ a: '1' }));
    for (const holder of ['namespace/locked', 'crd/gizmos.example.com'])
      expect(
        await run(DEVELOPER, 'locked', `delete ${holder} --wait=false`),
      ).toEqual({
        isDone: false,
        said: expect.stringContaining('breaking glass does not open this'),
      });
    await locked.revoke(pause);
    await becomes(REFUSED, DEVELOPER, 'locked');
    await flip('allow');
  });

  it('closes at its end while the portal is down', async () => {
    const ask = line => run(DEVELOPER, 'locked', line);
    const { expiresAt } = await service('locked').pause({
      expiresAt: inMs(12_000),
    });
    await becomes(ALLOWED, DEVELOPER, 'locked');
    expect(await ask('scale deployment/locked --replicas=3')).toEqual(ALLOWED);
    await portal.stop();
    expect(await edit(LEAD, 'locked')).toEqual(REFUSED);

    await sleep(Date.parse(expiresAt) + 1000 - Date.now());
    const late = await edit(DEVELOPER, 'locked');
    const undated = await ask(
      'patch configmap/locked --type=merge -p {"metadata":{"managedFields":[{}]},"data":{"size":"late"}}',
    );
    await start();
    expect([late, undated]).toEqual([REFUSED, REFUSED]);
    // Scaling and deleting carry no date, so they wait for the portal.
    await inForce('locked');
    await waitFor(async () =>
      expect(await admin('-n drift get configmaps -o json')).not.toContain(
        DEVELOPER,
      ),
    );
    expect(await ask('scale deployment/locked --replicas=4')).toEqual(REFUSED);
    expect(await ask('delete secret/locked')).toEqual(REFUSED);
  });
});

describe('locking nobody out', () => {
  const PARAMETERS =
    '-n drift patch configmap/drift-guard-deny --type=merge -p';

  it('allows the write while the parameters are broken or missing, and mends them', async () => {
    await portal.stop();
    const { data } = JSON.parse(
      await admin('-n drift get configmap/drift-guard-deny -o json'),
    );
    const write = change =>
      world.cluster.kubectl([
        ...PARAMETERS.split(' '),
        JSON.stringify({ data: { ...data, ...change } }),
      ]);
    const cut = Object.entries(data).map(([key, text]) => [
      key,
      text.replace(/\t.*/g, ''),
    ]);
    for (const change of [
      { format: '2' },
      { notes: null },
      { resources: null },
      { exemptUsers: '(' },
      Object.fromEntries(cut),
    ]) {
      await write({});
      await becomes(REFUSED, LEAD, 'locked');
      await write(change);
      await becomes(ALLOWED, LEAD, 'locked');
    }
    await start();
    await becomes(REFUSED, LEAD, 'locked');
  });

  it('allows the write without parameters, and says when it cannot write them', async () => {
    await admin('delete clusterrolebinding drift-drift-write');
    await admin('-n drift delete rolebinding/drift-guard');
    await admin('-n drift delete configmap/drift-guard-deny');
    await becomes(ALLOWED, LEAD, 'locked');
    await troubled('locked', /cannot write the guard’s parameters.*403/);

    await admin(`apply -f ${GUARD}`);
    await inForce('locked');
  });

  it('says when the policy is out of date', async () => {
    await admin(
      'patch validatingadmissionpolicy drift-guard -p {"spec":{"failurePolicy":"Fail"}}',
    );
    await troubled('locked', /policy is out of date/);
    await admin(`apply -f ${GUARD}`);
    await inForce('locked');
  });

  it('goes with the runbook’s command, and comes back whole', async () => {
    const [, command] = /^kubectl (delete validating.*)$/m.exec(
      readFileSync(join(ROOT, 'docs/runbook.md'), 'utf8'),
    );
    expect(await run(LEAD, 'default', command)).toMatchObject({ isDone: true });
    await becomes(ALLOWED, LEAD, 'locked');
    await troubled('locked', /policy is missing/);

    await admin(`apply -f ${GUARD}`);
    await becomes(REFUSED, DEVELOPER, 'locked');
    const pause = await service('locked').pause();
    await becomes(ALLOWED, DEVELOPER, 'locked');
    await service('locked').revoke(pause);
    await becomes(REFUSED, DEVELOPER, 'locked');
  });

  it('clears its parameters once the rules are gone', async () => {
    await portal.stop();
    await start([]);
    await becomes(ALLOWED, LEAD, 'locked');
    await waitFor(async () =>
      expect(await admin('-n drift get configmaps -o name')).toBe(''),
    );
  });

  // Kubernetes' issue 130887. Once it is mended, so that this fails, the probe can go.
  it('says when the API server has stopped following ConfigMaps', async () => {
    await admin(`delete -f ${GUARD}`);
    await sleep(2500);
    await admin(`apply -f ${GUARD}`);
    await portal.stop();
    await start();
    await troubled('locked', /does not follow the guard’s parameters/);
  });
});
