import { once } from 'node:events';
import { createServer } from 'node:http';
import { component, startPortal } from '../__testUtils__/portal';
import { OWNED, startWorld } from '../__testUtils__/world';
import {
  apply,
  file,
  fluxEntity,
  fluxObject,
  installFlux,
  kustomization,
} from './flux/__testUtils__/flux';

jest.setTimeout(90_000);

let world;
let portal;
let server;
let strangeUrl;
const requests = [];

beforeAll(async () => {
  world = await startWorld();
  await installFlux(world);
  await world.cluster.createNamespace('team', OWNED);
  await world.cluster.createNamespace('blog');
  await world.repository.commit({
    'blog/app.yaml': file('blog', { size: 'small' }),
  });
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
