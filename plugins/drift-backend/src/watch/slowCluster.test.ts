import { startFaultProxy, startPostgres, waitFor } from 'drift-testbed';
import { readFileSync } from 'node:fs';
import { startPortal } from '../__testUtils__/portal';
import { startWorld } from '../__testUtils__/world';
import {
  READY,
  apply,
  configMap,
  file,
  fluxEntity,
  installFlux,
  kustomization,
  namespace,
} from '../deployers/flux/__testUtils__/flux';

jest.setTimeout(180_000);

const target = cluster => `kustomization/flux-system/web@${cluster}`;

let world;
let postgres;
let proxy;
let held = [];
const portals = [];

function stall() {
  held = [];
  proxy.intercept = (_request, response) => held.push(response) > 0;
}

async function startReplica() {
  const slow = {
    ...world.mainCluster,
    name: 'slow',
    url: proxy.url,
    skipTLSVerify: true,
  };
  const database = { client: 'pg', connection: postgres.connection };
  const portal = await startPortal(
    { ...world.config(slow), backend: { database } },
    { entities: [fluxEntity('web', '')] },
  );
  portals.push(portal);
  return portal;
}

beforeAll(async () => {
  [world, postgres] = await Promise.all([startWorld(), startPostgres()]);
  proxy = await startFaultProxy(
    world.cluster.url,
    readFileSync(world.cluster.caFile),
  );
  await installFlux(world);
  await world.repository.commit({
    'web/settings.yaml': file('web', { colour: 'red' }),
  });
  await apply(
    world,
    namespace('web'),
    configMap('web', { colour: 'red' }, { namespace: 'web' }),
    kustomization('web', {}, READY),
  );
});

afterAll(async () => {
  await proxy?.stop();
  await Promise.all(portals.map(portal => portal.stop()));
  await Promise.all([world?.stop(), postgres?.stop()]);
});

it('checks what one cluster has while a search waits for another, and shows no green', async () => {
  stall();
  const portal = await startReplica();
  await portal.until('web', {
    sync: 'Unknown',
    targets: [
      { name: target('main'), sync: 'Synced' },
      {
        problem: {
          message: expect.stringContaining('Cluster slow has not answered yet'),
        },
      },
    ],
  });

  proxy.intercept = undefined;
  held.forEach(response => response.destroy());
  await portal.until('web', {
    sync: 'Synced',
    targets: [{ name: target('main') }, { name: target('slow') }],
  });
});

it('takes a cluster over while a search waits for another', async () => {
  await startReplica();
  const hasMain = ({ logs }) =>
    logs.findLast(line => line.includes('now has')).includes('cluster main');
  const hasWork = ({ logs }) =>
    /cluster/.test(logs.findLast(line => line.includes('now has')));
  await waitFor(() => expect(portals.every(hasWork)).toBe(true));
  await portals[1].until('web', { sync: 'Synced' });

  stall();
  await waitFor(() => expect(held.length).toBeGreaterThan(1));
  await portals.splice(portals.findIndex(hasMain), 1)[0].stop();
  await world.setData('web', { colour: 'blue' });

  // Both clusters are one server, so a watch that is open on `slow` sees the edit too.
  await portals[0].until('web', {
    findings: expect.arrayContaining([
      expect.objectContaining({ target: target('main'), live: 'blue' }),
    ]),
  });
  // No request has timed out, so nothing but going ahead can have got here.
  expect(held.filter(response => response.closed)).toEqual([]);
});
