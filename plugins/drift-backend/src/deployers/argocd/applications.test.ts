import { load } from 'js-yaml';
import { startPortal } from '../../__testUtils__/portal';
import { manifests } from '../../__testUtils__/world';
import {
  configMap,
  documents,
  startArgoWorld,
} from './__testUtils__/argoWorld';

jest.setTimeout(90_000);

let world;
let portal;

beforeAll(async () => {
  world = await startArgoWorld();
  await world.apply({
    ...configMap('', {}),
    metadata: { name: 'argocd-cm', namespace: 'argocd' },
    data: {
      url: 'https://argo.example.com',
      'resource.customizations.ignoreDifferences.apps_Deployment':
        'managedFieldsManagers: [tuner]',
    },
  });
  portal = await startPortal({
    ...world.config(),
    drift: {
      argocd: { destinations: [{ name: 'production', cluster: 'main' }] },
    },
  });
});

afterAll(async () => {
  await portal?.stop();
  await world?.stop();
});

const resource = name => ({ version: 'v1', kind: 'ConfigMap', name });
const names = ({ findings }) =>
  findings.map(finding => `${finding.type} ${finding.resource.name}`).sort();

it('sees an addition that Argo CD calls Synced, and honours its ignore rules', async () => {
  const commit = await world.repository.commit({
    'web/app.yaml': manifests('web'),
  });
  await world.sync(
    'web',
    ...manifests('web')
      .split('---\n')
      .map(text => load(text)),
  );
  await world.apply(
    world.application(
      'web',
      {
        syncPolicy: { automated: { selfHeal: true } },
        ignoreDifferences: [
          { kind: 'ConfigMap', name: 'web', jsonPointers: ['/data/colour'] },
          {
            group: 'apps',
            kind: '*',
            jqPathExpressions: [
              '.spec.template.spec.containers[].env[]? | select(.name == "TRACE")',
            ],
          },
          { kind: 'Service', jsonPointers: ['/spec'] },
        ],
      },
      { history: [{ revision: 'older' }, { revision: 'newer' }] },
    ),
  );
  await portal.register(world.entity('web'));
  const { targets } = await portal.until('web', { sync: 'Synced' });
  expect(targets).toMatchObject([
    {
      name: 'web@main',
      sourceType: 'argocd',
      revision: commit,
      deployedRevision: 'newer',
      objectCount: 3,
      deployer: {
        sync: 'Synced',
        health: 'Healthy',
        url: 'https://argo.example.com/applications/argocd/web',
        settings: expect.arrayContaining([
          { name: 'Self-heal', value: 'on' },
          { name: 'Prune', value: 'off' },
        ]),
        ignoreRules: [
          { broad: false },
          { broad: false },
          { broad: true },
          { description: expect.stringContaining('argocd-cm') },
        ],
      },
    },
  ]);

  await world.setData('web', { colour: 'blue' });
  await world.kubectl([
    '-n',
    'web',
    'patch',
    'deploy/web',
    '--field-manager=tuner',
    '-p',
    '{"spec":{"replicas":5}}',
  ]);
  await world.kubectl([
    '-n',
    'web',
    'set',
    'env',
    'deploy/web',
    'TRACE=1',
    'DEBUG=1',
  ]);
  const drifted = await portal.until('web', {
    findings: [{ type: 'added', field: expect.stringContaining('DEBUG') }],
  });
  expect(drifted.targets[0].ignored).toHaveLength(3);
});

it('splits a shared Application by label, and loses no object', async () => {
  const owned = (name, id) =>
    configMap(name, { a: 'git' }, id && { 'backstage.io/kubernetes-id': id });
  await world.repository.commit({
    'shop/all.yaml': documents(
      owned('cart', 'cart'),
      owned('till', 'till'),
      owned('common', undefined),
    ),
  });
  await world.sync('shop', owned('old-till', 'till'));
  const resources = ['cart', 'till', 'common', 'old-till'].map(name => ({
    ...resource(name),
    namespace: 'shop',
  }));
  await world.apply(world.application('shop', {}, { resources }));
  const everything = [
    'extraneous old-till',
    'missing cart',
    'missing common',
    'missing till',
  ];

  await portal.register(
    world.entity('cart', {
      'argocd/app-name': 'shop',
      'backstage.io/kubernetes-id': 'cart',
    }),
  );
  expect(names(await portal.until('cart', { sync: 'OutOfSync' }))).toEqual(
    everything,
  );

  await portal.register(
    world.entity('till', {
      'argocd/app-name': 'shop',
      'backstage.io/kubernetes-label-selector':
        'backstage.io/kubernetes-id in (till, x)',
    }),
  );
  expect(names(await portal.until('till', { sync: 'OutOfSync' }))).toEqual([
    'extraneous old-till',
    'missing till',
  ]);
  expect(names(await portal.until('cart', { findingCount: 2 }))).toEqual([
    'missing cart',
    'missing common',
  ]);

  await portal.unregister('till');
  expect(names(await portal.until('cart', { findingCount: 4 }))).toEqual(
    everything,
  );
});

it('finds Applications by selector and project, and maps their destinations', async () => {
  await world.repository.commit({
    'fleet/a.yaml': documents(configMap('a', {})),
  });
  const app = (name, destination, project = 'fleet') =>
    world.application(
      name,
      {
        project,
        source: { path: 'fleet' },
        destination: { namespace: name, ...destination },
      },
      {},
      { team: 'fleet' },
    );
  await world.apply(
    app('a', { name: 'production' }),
    app('b', { server: `${world.cluster.url}/` }),
    app('c', { name: 'elsewhere' }),
    app('d', { name: 'main' }, 'other'),
  );
  await portal.register(
    world.entity('fleet', {
      'argocd/app-selector': 'team=fleet',
      'argocd/project-name': 'fleet',
      'argocd/app-namespace': 'argocd',
    }),
  );
  const { targets } = await portal.until('fleet', { findingCount: 2 });
  expect(targets).toMatchObject([
    { name: 'a@main', cluster: 'main' },
    { name: 'b@main', cluster: 'main' },
    {
      name: 'c@main',
      sync: 'Unknown',
      problem: {
        message: expect.stringContaining('drift.argocd.destinations'),
      },
    },
  ]);
});

it('is Unknown for what it cannot do, and names it', async () => {
  await world.repository.commit({
    'odd/a.yaml': documents(configMap('a', {})),
    'jsonnet/a.jsonnet': '{}',
  });
  const cases = {
    plugin: [{ source: { path: 'odd', plugin: {} } }, 'spec.source.plugin'],
    discovered: [
      { source: { path: 'odd' } },
      'plugin that Argo CD chose',
      { sourceType: 'Plugin' },
    ],
    jsonnet: [{}, 'Jsonnet (jsonnet/a.jsonnet)'],
    future: [
      { source: { path: 'odd', directory: { future: 'x' } } },
      'spec.source.directory.future is not supported',
    ],
    range: [
      { source: { path: 'odd', targetRevision: '1.*' } },
      'targetRevision',
    ],
    escape: [{ source: { path: '../odd' } }, 'leads out of the repository'],
    jq: [
      {
        source: { path: 'odd' },
        ignoreDifferences: [{ kind: 'ConfigMap', jqPathExpressions: ['..'] }],
      },
      'jqPathExpressions',
    ],
  };
  await world.apply(
    ...Object.entries(cases).map(([name, [spec, , status]]) =>
      world.application(name, spec, status),
    ),
  );
  await portal.register(
    ...[...Object.keys(cases), 'absent'].map(name => world.entity(name)),
    world.entity('both', {
      'argocd/app-name': 'a',
      'argocd/app-selector': 'b',
    }),
  );
  for (const [name, [, message]] of Object.entries({
    ...cases,
    absent: [{}, 'No Argo CD Application matches absent'],
    both: [{}, 'not both'],
  })) {
    const { sync } = await portal.until(name, {
      targets: [{ problem: { message: expect.stringContaining(message) } }],
    });
    expect(sync).toBe('Unknown');
  }
});
