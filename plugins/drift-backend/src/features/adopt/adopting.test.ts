import { GitRepository, run, startGitServer } from 'drift-testbed';
import { join } from 'node:path';
import { startArgoWorld } from '../../__testUtils__/argoCd';
import {
  EVERYTHING_BY_NAME,
  component,
  startPortal,
} from '../../__testUtils__/portal';
import { GIT_PASSWORD, SECRET_VALUE } from '../../__testUtils__/world';
import { WRITES, inNamespace } from '../../__testUtils__/writing';
import * as flux from '../../deployers/flux/__testUtils__/flux';
import {
  adopt,
  commitPatch,
  configMap,
  findingOf,
} from './__testUtils__/adopting';
import { startHostStandIn } from './__testUtils__/hostStandIn';
import { CHART, serverChart, wrapperChart } from './__testUtils__/sources';

jest.setTimeout(180_000);

const RED = configMap('app', 'colour: red');
const FILES = {
  ...CHART,
  ...serverChart('wrapper/charts/server'),
  'wrapper/Chart.yaml': wrapperChart({}),
  'plain/app.yaml': `${RED}---\n{apiVersion: v1, kind: Secret, metadata: {name: app}, stringData: {word: ${SECRET_VALUE}}}\n`,
  'shared/app.yaml': RED,
  'helm/prod.yaml': 'workers: 2\n',
  'argo/app.yaml': RED,
  'flux/app.yaml': RED,
  'flux-helm/prod.yaml': 'workers: 2\n',
};

let world;
let portal;
// The values files have a repository and a Git host of their own.
let values;
let valuesHost;
let pulls;

const kubectl = (name, line, input?) =>
  inNamespace(world, name).kubectl(line, input);

const setData = (name, data) =>
  kubectl(name, `patch configmap app -p ${JSON.stringify({ data })}`);

async function preview(name, what, more?) {
  const finding = await findingOf(portal, name, what, more);
  const { body } = await adopt(portal, finding, { dryRun: true });
  expect(JSON.stringify(body)).not.toMatch(/canary/);
  return body;
}

const refused = (text, more = {}) => ({
  dryRun: true,
  verified: false,
  refusal: { message: expect.stringContaining(text) },
  ...more,
});

async function deployWithArgoCd() {
  const { argo, cluster, folder } = world;
  values = await GitRepository.create(join(folder, 'values/acme/services.git'));
  await values.git('config', 'http.receivepack', 'true');
  await values.commit({ 'prod.yaml': 'server:\n  replicaCount: 2\n' });
  valuesHost = await startGitServer(join(folder, 'values'), {
    password: GIT_PASSWORD,
  });
  const repoURL = `${valuesHost.url}/acme/services.git`;
  await cluster.request('POST', '/api/v1/namespaces/argocd/secrets', {
    metadata: {
      name: 'values',
      labels: { 'argocd.argoproj.io/secret-type': 'repository' },
    },
    stringData: { url: repoURL, username: 'argo', password: GIT_PASSWORD },
  });
  const sources = [
    argo.sourceOf('wrapper', { helm: { valueFiles: ['$values/prod.yaml'] } }),
    { repoURL, targetRevision: 'main', ref: 'values' },
  ];
  for (const [name, spec] of Object.entries({ argo: {}, wrapped: { sources } }))
    await argo.create({
      ...argo.application(name, spec),
      operation: { sync: {} },
    });
}

beforeAll(async () => {
  world = await startArgoWorld();
  await world.repository.commit(FILES);
  const chart = await run('helm', ['template', 'chart'], {
    cwd: world.repository.folder,
  });
  const rendered = {
    plain: FILES['plain/app.yaml'],
    shared: RED,
    'shared-2': RED,
    helm: chart,
    flux: RED,
    'flux-helm': chart,
  };
  for (const name of ['argo', 'wrapped', ...Object.keys(rendered)])
    await world.cluster.createNamespace(name);
  await deployWithArgoCd();
  for (const [name, text] of Object.entries(rendered))
    await kubectl(name, 'apply --validate=false -f -', text);
  await flux.installFlux(world);
  await flux.apply(
    world,
    flux.kustomization('flux'),
    flux.fluxObject('HelmRelease', 'flux-helm', {
      targetNamespace: 'flux-helm',
      chart: {
        spec: {
          chart: './chart',
          sourceRef: flux.SERVICES,
          valuesFiles: ['chart/values.yaml', 'flux-helm/prod.yaml'],
        },
      },
    }),
  );
  const withTargets = (name, ...targets) =>
    component(name, {
      'backstage.io/managed-by-location': `url:${world.repositoryUrl}/src/branch/main/catalog-info.yaml`,
      'backstage.io/kubernetes-cluster': 'main',
      'drift/targets': JSON.stringify(
        targets.map(one => ({ name, namespace: name, path: name, ...one })),
      ),
    });
  const entities = [
    withTargets('plain', {}),
    withTargets('shared', {}, { name: 'second', namespace: 'shared-2' }),
    withTargets('helm', { path: 'chart', values: 'helm/prod.yaml' }),
    ...['argo', 'wrapped'].map(name =>
      component(name, { 'argocd/app-name': name }),
    ),
    ...['flux', 'flux-helm'].map(name => flux.fluxEntity(name)),
  ];
  pulls = await startHostStandIn('github', GIT_PASSWORD);
  const config = world.config();
  config.integrations.github = [
    {
      host: new URL(valuesHost.url).host,
      apiBaseUrl: pulls.url,
      token: GIT_PASSWORD,
    },
  ];
  const scopes = [{ ...EVERYTHING_BY_NAME, write: { pullRequests: true } }];
  portal = await startPortal(
    { ...config, drift: { scopes, writes: WRITES } },
    { entities },
  );
  for (const name of ['argo', 'wrapped'])
    await world.argo.says(name, { operationState: { phase: 'Succeeded' } });
  for (const { metadata } of entities)
    await portal.until(metadata.name, { sync: 'Synced', findings: [] });
});

afterAll(async () => {
  await portal?.stop();
  await Promise.all([world?.stop(), valuesHost?.stop()]);
});

it("proposes all of an object's hotfix to the repository of its values file", async () => {
  await kubectl('wrapped', 'scale deployment/server --replicas=5');
  await kubectl(
    'wrapped',
    'set image deployment/server app=registry.example.com/server:3.2',
  );
  const image = await findingOf(portal, 'wrapped', 'image');
  const replicas = await findingOf(portal, 'wrapped', 'replicas');
  const { body } = await adopt(portal, replicas);
  const pullRequest = { number: 1 };
  expect(body).toMatchObject({
    verified: true,
    repository: `${valuesHost.url}/acme/services`,
    adopts: [{ field: replicas.field }, { field: image.field }],
    pullRequest,
  });
  await findingOf(portal, 'wrapped', 'image', { pullRequest });
  expect((await adopt(portal, image)).body).toMatchObject({ pullRequest });
  expect(pulls.requests).toMatchObject([
    { title: 'Adopt 2 fields of Deployment/server' },
  ]);

  await values.git('merge', pulls.requests[0].head);
  expect(await values.git('show', 'HEAD:prod.yaml')).toBe(
    'server:\n  replicaCount: 5\n  image:\n    tag: "3.2"',
  );
  await portal.until('wrapped', { sync: 'Synced', findings: [] });
});

it.each([
  ['argo', 'colour', 'blue', ['-  colour: red', '+  colour: blue']],
  ['flux', 'colour', 'blue', ['-  colour: red', '+  colour: blue']],
  ['helm', 'workers', '4', ['-workers: 2', '+workers: 4']],
  ['flux-helm', 'workers', '4', ['-workers: 2', '+workers: 4']],
])('edits the files of %s', async (name, key, value, lines) => {
  await setData(name, { [key]: value });
  const { patch } = await preview(name, key);
  expect(await commitPatch(world.repository, patch)).toEqual(lines);
  await portal.until(name, { sync: 'Synced', findings: [] });
});

it('leaves a commit that waits to be deployed out of the edit', async () => {
  await world.repository.commit({
    'plain/app.yaml': FILES['plain/app.yaml'].replace(
      'red',
      'green\n  shape: round',
    ),
  });
  await findingOf(portal, 'plain', 'colour', { cause: 'git-change' });
  await setData('plain', { size: 'large' });
  expect((await preview('plain', 'size')).adopts).toMatchObject([
    { field: 'data.size' },
  ]);
});

it('leaves a file that another environment reads too', async () => {
  await setData('shared', { colour: 'blue' });
  expect(await preview('shared', 'colour')).toEqual(
    refused('also change the target second', {
      patch: configMap('app', 'colour: blue'),
    }),
  );
});

it.each([
  ['patch secret app -p {"stringData":{"word":"new-canary"}}', 'data.word'],
  ['patch configmap app -p {"data":{"DB_PASSWORD":"new-canary"}}', 'PASSWORD'],
  ['create secret generic stray --from-literal=a=new-canary', 'unmanaged'],
])('offers nothing after %s', async (line, what) => {
  await kubectl('plain', line);
  const adoptRefusal = { message: expect.stringContaining('never writes') };
  expect(await preview('plain', what, { adoptRefusal })).toEqual(
    refused('never writes'),
  );
});
