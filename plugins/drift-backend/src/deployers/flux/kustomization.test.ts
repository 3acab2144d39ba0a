import { startPortal } from '../../__testUtils__/portal';
import { startWorld } from '../../__testUtils__/world';
import {
  READY,
  apply,
  configMap,
  file,
  fluxEntity,
  fluxObject,
  installFlux,
  kustomization,
  namespace,
  secret,
  unknownBecause,
} from './__testUtils__/flux';

jest.setTimeout(120_000);

let world;
let portal;

beforeAll(async () => {
  world = await startWorld();
  await installFlux(world);
  portal = await startPortal(world.config());
});
afterAll(async () => {
  await portal?.stop();
  await world?.stop();
});

const start = async (name, ...objects) => {
  await apply(world, namespace(name), ...objects);
  await portal.register(fluxEntity(name));
};

it('builds a generated kustomization with the options of the spec, and finds one edit', async () => {
  const deployment = (name, image, metadata = {}) => ({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, ...metadata },
    spec: {
      selector: { matchLabels: { app: 'web' } },
      template: {
        metadata: { labels: { app: 'web' } },
        spec: { containers: [{ name: 'app', image }] },
      },
    },
  });
  const revision = await world.repository.commit({
    'web/app.yaml': JSON.stringify(deployment('app', 'app:1')),
    'web/.sops.yaml': 'creation_rules: []',
    'web/README.md': 'Not YAML: [',
    'web/base/kustomization.yaml': 'resources: [settings.yaml]',
    'web/base/settings.yaml': file('settings', { colour: 'red' }),
    'web/base/unlisted.yaml': file('unlisted', {}),
    'extra/kustomization.yaml':
      'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [extra.yaml]',
    'extra/extra.yaml': file('extra', { a: 'b' }),
  });
  const metadata = { namespace: 'web', labels: { team: 'shop' } };
  const spec = {
    namePrefix: 'p-',
    nameSuffix: '-s',
    images: [{ name: 'app', newTag: '2' }],
    components: ['../extra', '../absent'],
    ignoreMissingComponents: true,
    patches: [
      {
        target: { name: 'settings' },
        patch: '- {op: add, path: /data/colour, value: blue}',
      },
    ],
    commonMetadata: { labels: { team: 'shop' } },
  };
  await start(
    'web',
    deployment('p-app-s', 'app:2', metadata),
    configMap('p-settings-s', { colour: 'blue' }, metadata),
    configMap('p-extra-s', { a: 'b' }, metadata),
    kustomization('web', spec, {
      ...READY,
      lastAppliedRevision: `main@sha1:${'a'.repeat(40)}`,
    }),
  );
  await portal.until('web', {
    sync: 'Synced',
    targets: [
      {
        name: 'kustomization/flux-system/web@main',
        sourceType: 'flux',
        objectCount: 3,
        revision,
        deployedRevision: 'a'.repeat(40),
        deployer: {
          name: 'Flux',
          object: 'Kustomization flux-system/web',
          sync: 'Ready',
        },
      },
    ],
  });

  await world.cluster.kubectl([
    '-n',
    'web',
    'set',
    'image',
    'deployment/p-app-s',
    'app=app:hotfix',
  ]);
  await apply(
    world,
    kustomization(
      'web',
      { ...spec, suspend: true },
      {
        conditions: [{ type: 'Ready', status: 'False', reason: 'BuildFailed' }],
      },
    ),
  );
  const { findings } = await portal.until('web', {
    sync: 'OutOfSync',
    targets: [
      {
        deployer: {
          sync: 'Not ready (BuildFailed)',
          settings: [
            { name: 'Suspended', value: 'yes' },
            { name: 'Prune', value: 'on' },
          ],
        },
      },
    ],
  });
  expect(findings).toMatchObject([
    { cause: 'live-edit', desired: 'app:2', live: 'app:hotfix' },
  ]);
});

it('follows each kind of ref, and leaves out what the source ignores', async () => {
  const commit = await world.repository.commit({
    'pinned/deep/app.yaml': file('pinned', { version: '1' }),
    'pinned/deep/.sourceignore': '/values.yaml',
    'pinned/deep/values.yaml': 'replicas: 1',
    'pinned/notes.yaml': 'not: a manifest',
  });
  await world.repository.git('tag', 'v1.0.0');
  const head = await world.repository.commit({
    'pinned/deep/app.yaml': file('pinned', { version: '2' }),
  });
  const source = ref =>
    fluxObject(
      'GitRepository',
      'pinned',
      { url: world.repositoryUrl, ref, ignore: '/*\n!/pinned/deep/app.yaml' },
      { artifact: { revision: `v1.0.0@sha1:${commit}` } },
    );
  await start(
    'pinned',
    configMap('pinned', { version: '1' }, { namespace: 'pinned' }),
    kustomization('pinned', {
      sourceRef: { kind: 'GitRepository', name: 'pinned' },
    }),
  );
  await portal.until(
    'pinned',
    unknownBecause('GitRepository flux-system/pinned does not exist'),
  );
  for (const [ref, shown, revision] of [
    [{ tag: 'v1.0.0', branch: 'main' }, 'refs/tags/v1.0.0', commit],
    [{ name: 'refs/heads/main' }, 'main', head],
    [{ semver: '1.x' }, 'refs/tags/v1.0.0', commit],
    [{ commit, branch: 'main' }, commit, commit],
  ]) {
    await apply(world, source(ref));
    await portal.until('pinned', {
      sync: revision === commit ? 'Synced' : 'OutOfSync',
      targets: [{ source: { ref: shown }, revision }],
    });
  }
  await world.repository.commit({ pinned: null });
});

it('honours ignore rules, opt-outs and SOPS, and reads the inventory', async () => {
  const marked = (key, value) => ({
    annotations: { [`kustomize.toolkit.fluxcd.io/${key}`]: value },
  });
  await world.repository.commit({
    'rules/app.yaml': file('rules', { colour: 'red', size: 'small' }),
    'rules/seed.yaml': file(
      'seed',
      { a: 'first' },
      marked('ssa', 'ifnotpresent'),
    ),
    'rules/off.yaml': file('unapplied', {}, marked('reconcile', 'disabled')),
    'rules/secret.yaml': JSON.stringify({
      ...secret('encrypted', { token: 'ENC[AES256_GCM,data:x]' }),
      sops: { mac: 'ENC[AES256_GCM,data:y]' },
    }),
  });
  const inRules = { namespace: 'rules' };
  const ignore = [
    { paths: ['/data/colour'], target: { kind: 'Config.*', name: 'rules' } },
    { paths: ['/data'], target: { labelSelector: 'tier in (a, b)' } },
  ];
  await start(
    'rules',
    configMap('rules', { colour: 'blue', size: 'small' }, inRules),
    configMap(
      'seed',
      { a: 'later' },
      { ...inRules, ...marked('ssa', 'ifnotpresent') },
    ),
    configMap('dropped', {}, inRules),
    secret('encrypted', { token: 'clear' }, inRules),
    kustomization(
      'rules',
      { ignore },
      { inventory: { entries: [{ id: 'rules_dropped__ConfigMap', v: 'v1' }] } },
    ),
  );
  const { targets } = await portal.until('rules', {
    findings: [{ type: 'extraneous', resource: { name: 'dropped' } }],
  });
  expect(targets[0].ignored.map(({ field }) => field).sort()).toEqual([
    'data.a',
    'data.colour',
  ]);
  expect(
    targets[0].notCompared.map(({ resource }) => resource.name).sort(),
  ).toEqual(['encrypted', 'unapplied']);
  expect(targets[0].deployer.ignoreRules.map(({ broad }) => broad)).toEqual([
    false,
    true,
    true,
    true,
  ]);
});

it('judges health by healthCheckExprs, and again when they change', async () => {
  await world.repository.commit({
    'judged/a.yaml': file('a', { mood: 'bad' }),
  });
  const judging = failed =>
    kustomization(
      'judged',
      {
        wait: true,
        healthCheckExprs: [
          { apiVersion: 'v1', kind: 'ConfigMap', current: 'true', failed },
        ],
      },
      READY,
    );
  await start(
    'judged',
    configMap('a', { mood: 'bad' }, { namespace: 'judged' }),
    judging("data.mood == 'bad'"),
  );
  await portal.until('judged', { sync: 'Synced', health: 'Degraded' });
  await apply(world, judging('data.absent'));
  await portal.until('judged', {
    sync: 'Synced',
    health: 'Unknown',
    culprit: { message: expect.stringContaining('no such key') },
  });
});
