import { waitFor } from 'drift-testbed';
import { startPortal } from '../../__testUtils__/portal';
import { inMs } from '../../__testUtils__/requests';
import { startWorld } from '../../__testUtils__/world';
import {
  WRITES,
  allowWrites,
  inNamespace,
  writeScope,
} from '../../__testUtils__/writing';
import {
  CHART,
  deployed,
  release,
} from '../../deployers/flux/__testUtils__/chart';
import * as flux from '../../deployers/flux/__testUtils__/flux';
import { serviceOn } from './__testUtils__/asking';

jest.setTimeout(120_000);

const REQUESTED_AT = 'reconcile.fluxcd.io/requestedAt';

let world;
let portal;
const entities = [];

const startBackend = async (deployers = true) => {
  const scopes = [writeScope({ namespaces: ['w-*'], deployers })];
  portal = await startPortal(
    {
      ...world.config(),
      backend: world.databaseOnDisk,
      drift: { writes: WRITES, scopes },
    },
    { entities },
  );
};

async function register(name, kind, ...objects) {
  await flux.apply(world, flux.namespace(name), ...objects);
  entities.push(flux.fluxEntity(name));
  await portal.register(entities.at(-1));
  const service = serviceOn(() => portal, name);
  await service.until({ sync: 'Synced' });
  const system = inNamespace(world, 'flux-system');
  return {
    ...service,
    read: () => system.read(`${kind}/${name}`),
    patch: change =>
      system.kubectl(
        `patch ${kind}/${name} --type=merge -p ${JSON.stringify(change)}`,
      ),
    marks: async () =>
      (await inNamespace(world, name).read(`configmap/${name}`)).metadata
        .annotations,
  };
}

async function startKustomization(name, spec?) {
  await world.repository.commit({
    [`${name}/a.yaml`]: flux.file(name, { colour: 'red' }),
  });
  return register(
    name,
    'kustomization',
    flux.configMap(name, { colour: 'red' }, { namespace: name }),
    flux.kustomization(name, spec),
  );
}

const startRelease = (name, spec = {}) =>
  register(
    name,
    'helmrelease',
    deployed(name, { colour: 'red', size: 'small' }),
    release(name, spec, flux.READY),
  );

beforeAll(async () => {
  world = await startWorld();
  await flux.installFlux(world);
  await allowWrites(world);
  await world.repository.commit(CHART);
  await startBackend();
});

afterAll(async () => {
  await portal?.stop();
  await world?.stop();
});

it('suspends and resumes a Kustomization, and asks it to reconcile', async () => {
  const app = await startKustomization('w-flux');
  const { spec } = await app.read();
  const pause = await app.pause();
  await app.enforced(pause);
  expect((await app.read()).spec.suspend).toBe(true);
  expect((await app.ask('sync')).status).toBe(422);
  await app.revoke(pause);
  await waitFor(async () => expect((await app.read()).spec).toEqual(spec));
  const resumedAt = (await app.read()).metadata.annotations[REQUESTED_AT];

  await world.setData('w-flux', { extra: '1' });
  await app.until({ findingCount: 1 });
  const { changes } = await waitFor(async () => {
    const answer = await app.ask('sync');
    expect(answer.status).toBe(200);
    return answer.body;
  });
  expect(changes).toMatchObject([{ field: 'data.extra' }]);
  const { annotations } = (await app.read()).metadata;
  expect(Object.keys(annotations)).toEqual([REQUESTED_AT]);
  expect(annotations[REQUESTED_AT] > resumedAt).toBe(true);
});

it('forces a HelmRelease to upgrade, since nothing in Git has changed', async () => {
  const app = await startRelease('w-release');
  await world.setData('w-release', { colour: 'blue', extra: '1' });
  await app.until({ findingCount: 2 });

  expect((await app.ask('sync')).body).toMatchObject({
    changes: [{ field: 'data.colour' }],
    remaining: [{ field: 'data.extra' }],
  });
  // Flux forces only while the two are equal.
  const { annotations } = (await app.read()).metadata;
  expect(Date.parse(annotations[REQUESTED_AT])).not.toBeNaN();
  expect(annotations['reconcile.fluxcd.io/forceAt']).toBe(
    annotations[REQUESTED_AT],
  );
  expect(await app.writes()).toEqual(['write.synced user:default/developer']);
});

it('holds a whole object where Flux has no rule for a field, and tells the approver first', async () => {
  const app = await startKustomization('w-object');
  await world.setData('w-object', { colour: 'blue' });
  const request = await app.requestFor('data.colour');
  expect(request.widerHold).toEqual({
    reach: 'objects',
    message: expect.stringContaining('leave the whole objects alone'),
  });
  await app.enforced(await app.approve(request));
  expect(await app.marks()).toEqual({
    'kustomize.toolkit.fluxcd.io/reconcile': 'disabled',
  });
  await app.until({
    sync: 'Excepted',
    findingCount: 1,
    targets: [
      {
        ownedByOthers: expect.arrayContaining([
          expect.objectContaining({ manager: 'backstage-drift-hold' }),
        ]),
      },
    ],
  });

  // A value that nobody has approved is held no longer.
  await world.setData('w-object', { colour: 'green' });
  await waitFor(async () =>
    expect((await app.read()).metadata.annotations).toHaveProperty([
      REQUESTED_AT,
    ]),
  );
  expect(await app.marks()).toBeUndefined();
});

it('holds a field of a HelmRelease that corrects drift, and goes on showing it', async () => {
  const driftDetection = { mode: 'enabled' };
  const app = await startRelease('w-field', { driftDetection });
  await world.setData('w-field', { colour: 'blue' });
  const exception = await app.accept('data.colour');
  expect(exception.widerHold).toBeUndefined();
  await app.enforced(exception);
  expect((await app.read()).spec.driftDetection.ignore).toEqual([
    {
      paths: ['/data/colour', '/backstage-drift-hold'],
      target: { kind: 'ConfigMap', namespace: 'w-field', name: 'w-field' },
    },
  ]);
  await world.setData('w-field', { size: 'large' });
  await app.until({
    findings: [{ exceptionId: exception.id }, { field: 'data.size' }],
  });
  await app.revoke(exception);
  await waitFor(async () =>
    expect((await app.read()).spec.driftDetection).toEqual(driftDetection),
  );
});

it('does not fight, or later overwrite, somebody who resumes', async () => {
  const app = await startKustomization('w-lifted');
  const pause = await app.pause();
  await app.enforced(pause);
  await app.patch({ spec: { suspend: false } });
  const message = expect.stringMatching(/^Not paused: Somebody/);
  await app.enforced(pause, { enforced: false, message });
  await app.until({ targets: [{ pause: { obstacle: message } }] });
  expect((await app.read()).spec.suspend).toBe(false);

  await app.patch({ spec: { suspend: true } });
  await app.enforced(pause);
  await app.revoke(pause);
  // The run that writes this one has also seen the other end.
  const later = await startKustomization('w-later');
  await later.enforced(await later.pause());
  expect((await app.read()).spec.suspend).toBe(true);
});

it.each([
  ['w-declared', { suspend: false }, 'Git declares its spec.suspend'],
  ['read-only', {}, 'No scope lets Drift hold the deployer'],
])('says why %s is not paused', async (name, spec, reason) => {
  const app = await startKustomization(name, spec);
  const before = await app.read();
  await app.enforced(await app.pause(), {
    enforced: false,
    message: expect.stringContaining(`Not paused: ${reason}`),
    snippet: expect.stringContaining('suspend: true'),
  });
  expect(await app.read()).toEqual(before);
});

it('asks for no sync outside the write scope', async () => {
  const app = await startKustomization('elsewhere');
  const [{ syncRefusal }] = (await app.status()).targets;
  expect(syncRefusal.suggestedConfig).toContain('deployers: true');
  expect((await app.ask('sync')).status).toBe(403);
  expect((await app.read()).metadata.annotations).toBeUndefined();
});

it('releases a hold that ends while the backend is down, and says so while it may not', async () => {
  const stuck = await startKustomization('w-stuck');
  const pause = await stuck.pause();
  await stuck.enforced(pause);
  const app = await startKustomization('w-down');
  const { spec } = await app.read();
  const expiresAt = inMs(12_000);
  await app.enforced(await app.pause({ expiresAt }));
  await portal.stop();
  expect((await app.read()).spec.suspend).toBe(true);

  await waitFor(() => expect(inMs(0) > expiresAt).toBe(true));
  await startBackend();
  await waitFor(async () => {
    expect((await app.read()).spec).toEqual(spec);
    expect(await app.writes()).toEqual([
      'write.resumed plugin:drift',
      'write.paused user:default/developer',
    ]);
  });

  await portal.stop();
  await startBackend(false);
  await stuck.until({ sync: 'Synced' });
  await stuck.revoke(pause);
  await waitFor(async () =>
    expect(await portal.journal('w-stuck')).toContainEqual(
      expect.objectContaining({
        type: 'write.failed',
        comment: expect.stringMatching(/w-stuck is still held. No scope/),
      }),
    ),
  );
  expect((await stuck.read()).spec.suspend).toBe(true);
});
