import { ConfigReader } from '@backstage/config';
import { ClusterError } from 'backstage-plugin-drift-engine';
import { EVERYTHING, component, startPortal } from '../../__testUtils__/portal';
import {
  configMap,
  documents,
  startArgoWorld,
} from './__testUtils__/argoWorld';
import { createArgoCdSource } from './argoCdSource';

jest.setTimeout(90_000);

let world;
let portal;

const location = name => `url:https://example.com/${name}.yaml`;
const configure = data =>
  world.apply({
    ...configMap('', data),
    metadata: { name: 'argocd-cm', namespace: 'argocd' },
  });

beforeAll(async () => {
  world = await startArgoWorld();
  const only = (name, limits) => ({
    ...EVERYTHING,
    locations: [location(name)],
    ...limits,
  });
  portal = await startPortal({
    ...world.config(),
    drift: {
      scopes: [
        only('org'),
        only('other-namespace', { namespaces: ['other'] }),
        only('other-repository', { repositories: ['https://example.com/x'] }),
      ],
    },
  });
});

afterAll(async () => {
  await portal?.stop();
  await world?.stop();
});

it('gives no share to an entity that the scopes refuse', async () => {
  await world.repository.commit({
    'shop/all.yaml': documents(
      configMap('till', {}, { tier: 'till' }),
      configMap('common', {}),
    ),
  });
  await world.sync('shop');
  await world.apply(world.application('shop'));
  const entity = (name, selector, from = name) =>
    world.entity(name, {
      'argocd/app-name': 'shop',
      'backstage.io/kubernetes-label-selector': selector,
      'backstage.io/managed-by-location': location(from),
    });
  await portal.register(entity('shop', 'tier=shop', 'org'));
  await portal.until('shop', { findingCount: 2 });

  const refused = ['no-scope', 'other-namespace', 'other-repository'];
  await portal.register(...refused.map(name => entity(name, 'tier=till')));
  for (const name of refused)
    await portal.until(name, { targets: [{ problem: { type: 'scope' } }] });
  const [stranger, elsewhere, foreign] = await Promise.all(
    refused.map(async name => (await portal.status(name)).targets[0]),
  );
  expect(elsewhere.source).toMatchObject({ path: 'shop' });
  expect([stranger.source, foreign.source]).toEqual([undefined, undefined]);
  for (const name of refused) {
    const shown = [await portal.status(name), await portal.journal(name)];
    expect(shown).toMatchObject([{ findings: [] }, []]);
    expect(JSON.stringify(shown)).not.toMatch(
      /Healthy|revision|deployer|common/i,
    );
  }
  const { suggestedConfig, ...problem } = stranger.problem;
  expect(suggestedConfig).toContain(world.repositoryUrl);
  expect(JSON.stringify({ ...stranger, problem })).not.toContain(world.git.url);
  const revision = await world.repository.commit({});
  await portal.until('shop', { findingCount: 2, targets: [{ revision }] });
  expect(JSON.stringify(await portal.journal('shop'))).not.toContain(
    'finding.resolved',
  );
});

it('honours the tracking label, exclusions and inclusions of argocd-cm', async () => {
  const settings = {
    'application.instanceLabelKey': 'mycompany.com/appname',
    'kustomize.buildOptions': '--load-restrictor LoadRestrictionsNone',
  };
  const notCompared = key => ({
    sync: 'Synced',
    targets: [
      {
        notCompared: [
          {
            resource: { kind: 'ServiceAccount' },
            reason: expect.stringContaining(key),
          },
        ],
      },
    ],
  });
  await configure({
    ...settings,
    'resource.exclusions': `
- {apiGroups: ['*'], kinds: [ServiceAccount], clusters: ['https://*.svc']}
- {kinds: [ConfigMap], clusters: ['https://elsewhere']}`,
  });
  await world.repository.commit({
    'web/kustomization.yaml': 'resources: [all.yaml]',
    'web/all.yaml': documents(configMap('web', { a: 'b' }), {
      apiVersion: 'v1',
      kind: 'ServiceAccount',
      metadata: { name: 'web' },
    }),
  });
  await world.sync(
    'web',
    configMap('web', { a: 'b' }, { 'mycompany.com/appname': 'web' }),
  );
  await world.apply(world.application('web'));
  await portal.register(world.entity('web'));
  await portal.until('web', notCompared('resource.exclusions'));

  await configure({
    ...settings,
    'resource.inclusions': '- kinds: [ConfigMap]',
  });
  await portal.until('web', notCompared('resource.inclusions'));

  await configure({ 'kustomize.buildOptions': '--enable-managedby-label' });
  const message = expect.stringContaining('--enable-managedby-label');
  await portal.until('web', {
    sync: 'Unknown',
    targets: [{ problem: { message } }],
  });
});

it('asks a cluster that only the entity names, and tells how to narrow the search', async () => {
  const { problems } = await createArgoCdSource(
    new ConfigReader({}),
  ).findTargets(
    component('web', {
      'argocd/app-name': 'web',
      'backstage.io/kubernetes-cluster': 'sso',
    }),
    {
      clusterNames: [],
      listObjects: ({ cluster }) =>
        Promise.reject(new ClusterError(`${cluster} needs a user`)),
    },
  );
  expect(problems).toEqual([
    'sso needs a user',
    expect.stringContaining('drift.argocd.clusters'),
  ]);
});
