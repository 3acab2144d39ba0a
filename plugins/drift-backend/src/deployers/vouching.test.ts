import { once } from 'node:events';
import { createServer } from 'node:http';
import { component, startPortal } from '../__testUtils__/portal';
import { startArgoWorld } from './argocd/__testUtils__/argoWorld';
import {
  apply,
  file,
  fluxEntity,
  fluxObject,
  installFlux,
  kustomization,
  namespace,
} from './flux/__testUtils__/flux';

jest.setTimeout(90_000);

let world;
let portal;
let server;
let strangeUrl;
const requests = [];

beforeAll(async () => {
  world = await startArgoWorld();
  await installFlux(world);
  await world.apply(...['team', 'victim', 'shop', 'blog'].map(namespace));
  await world.repository.commit(
    Object.fromEntries(
      ['victim', 'shop', 'blog'].map(name => [
        `${name}/app.yaml`,
        file(name, { size: 'small' }),
      ]),
    ),
  );
  server = createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(404).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  strangeUrl = `http://127.0.0.1:${server.address().port}/internal.git`;
  portal = await startPortal(world.config());
});

afterAll(async () => {
  server?.close();
  await portal?.stop();
  await world?.stop();
});

const inTeam = object => ({
  ...object,
  metadata: { ...object.metadata, namespace: 'team' },
});
const stopsAt = (name, type) =>
  portal.until(name, { findings: [], targets: [{ problem: { type } }] });
const isRead = name => portal.until(name, { findings: [{ type: 'missing' }] });

it('takes no word of an Application that a team wrote in its own namespace', async () => {
  const status = {
    controllerNamespace: 'team',
    resources: [
      {
        version: 'v1',
        kind: 'ConfigMap',
        name: 'victim',
        namespace: 'victim',
        status: 'Synced',
      },
    ],
  };
  await world.apply(
    inTeam(world.application('victim', {}, status)),
    inTeam(
      world.application('team', { source: { repoURL: strangeUrl } }, status),
    ),
  );
  await world.cluster.kubectl([
    'label',
    'namespace',
    'team',
    'drift/owner=storefront',
  ]);
  await portal.register(world.entity('victim'));
  await portal.register(world.entity('team'));
  await stopsAt('victim', 'claim');
  await stopsAt('team', 'scope');
  expect(requests).toEqual([]);
});

it("confirms an Application's target, and neither a second team nor the entity's own path", async () => {
  await world.apply(world.application('shop'));
  await portal.register(world.entity('shop'));
  await isRead('shop');

  await portal.register(
    component('rival', { 'argocd/app-name': 'shop' }, 'billing'),
  );
  await stopsAt('rival', 'claim');

  await portal.register(
    component('shop', {
      'drift/targets': JSON.stringify([
        {
          name: 'guess',
          repository: world.repositoryUrl,
          path: 'victim',
          namespace: 'shop',
        },
      ]),
    }),
  );
  await portal.until('shop', {
    targets: [{ name: 'guess', problem: { type: 'claim' } }],
  });
});

it("renders nothing for a second team on another's Kustomization", async () => {
  await apply(world, kustomization('blog'));
  await portal.register(fluxEntity('blog'));
  await isRead('blog');

  await world.repository.commit({ 'blog/app.yaml': 'kind: [' });
  await portal.until('blog', { targets: [{ problem: { type: 'source' } }] });
  await portal.register(
    component('reader', { 'backstage.io/kubernetes-id': 'blog' }, 'billing'),
  );
  await stopsAt('reader', 'claim');
});

it("opens the host of a team's GitRepository only once Flux has fetched it", async () => {
  const source = status =>
    inTeam(fluxObject('GitRepository', 'own', { url: strangeUrl }, status));
  await apply(
    world,
    source(),
    inTeam(
      kustomization('own', {
        sourceRef: { kind: 'GitRepository', name: 'own' },
        targetNamespace: 'team',
      }),
    ),
  );
  await portal.register(fluxEntity('own'));
  await stopsAt('own', 'scope');
  expect(requests).toEqual([]);

  // These definitions have no status subresource, so this write raises the generation too.
  const ready = { type: 'Ready', status: 'True', observedGeneration: 2 };
  await apply(world, source({ conditions: [ready] }));
  await stopsAt('own', 'source');
  expect(requests).not.toEqual([]);
});
