import { waitFor } from 'drift-testbed';
import { load } from 'js-yaml';
import { startPortal } from '../../__testUtils__/portal';
import { HOUR_MS, inMs } from '../../__testUtils__/requests';
import {
  WRITES,
  allowWrites,
  entityRoute,
  inNamespace,
  writeScope,
} from '../../__testUtils__/writing';
import {
  configMap,
  documents,
  startArgoWorld,
} from '../../deployers/argocd/__testUtils__/argoWorld';
import {
  CHART,
  deployed,
  release,
} from '../../deployers/flux/__testUtils__/chart';
import * as flux from '../../deployers/flux/__testUtils__/flux';

jest.setTimeout(120_000);

const AUTOMATED = { prune: true, selfHeal: true, allowEmpty: false };
const syncPolicy = {
  automated: AUTOMATED,
  syncOptions: ['ServerSideApply=true'],
};

let world;
let portal;
const entities = [];

const startBackend = async (deployers = true) => {
  portal = await startPortal(
    {
      ...world.config(),
      backend: world.databaseOnDisk,
      drift: {
        writes: WRITES,
        scopes: [writeScope({ namespaces: ['w-*'], deployers })],
        selfHeal: { delay: { milliseconds: 100 }, rules: [{ mode: 'heal' }] },
      },
    },
    { entities },
  );
};

async function register(entity) {
  entities.push(entity);
  await portal.register(entity);
  await portal.until(entity.metadata.name, { sync: 'Synced' });
}

async function startApplication(name, metadata = {}) {
  const objects = [configMap(name, { colour: 'red' })];
  await world.repository.commit({
    [`${name}/app.yaml`]: documents(...objects),
  });
  await world.sync(name, ...objects);
  const application = world.application(name, { syncPolicy });
  Object.assign(application.metadata, metadata);
  await world.apply(application);
  await register(world.entity(name));
  return () => inNamespace(world, 'argocd').read(`application/${name}`);
}

const post = (path, body = {}, caller = 'developer') =>
  portal.call(caller, 'POST', path, body);
const targetOf = async name => (await portal.status(name)).targets[0].name;
const ask = async (name, terms) =>
  (
    await post('exceptions', {
      entityRef: `component:default/${name}`,
      reason: 'Incident',
      expiresAt: inMs(HOUR_MS),
      ...terms,
    })
  ).body;
const pause = async (name, terms = {}) =>
  ask(name, {
    kind: 'pause',
    target: await targetOf(name),
    breakGlass: true,
    ...terms,
  });
const enforcement = async (name, expected) =>
  (await portal.until(name, { exceptions: [{ enforcement: expected }] }))
    .exceptions[0].enforcement;
const sync = async (name, body = {}) =>
  post(`${entityRoute(name)}/sync`, { target: await targetOf(name), ...body });
const writesOf = async name =>
  (await portal.journal(name))
    .filter(({ type }) => type.startsWith('write.'))
    .map(({ type, actor }) => `${type} ${actor}`);

beforeAll(async () => {
  world = await startArgoWorld();
  await flux.installFlux(world);
  await allowWrites(world);
  await startBackend();
});

afterAll(async () => {
  await portal?.stop();
  await world?.stop();
});

it('leaves healing to Argo CD, previews a sync, asks for it, and still reverts one finding', async () => {
  const application = await startApplication('w-sync');
  await world.setData('w-sync', { colour: 'blue', extra: '1' });
  const { findings, targets } = await portal.until('w-sync', {
    findingCount: 2,
  });
  expect(targets[0].selfHeal.offBecause).toContain('Argo CD deploys it');
  const exception = await ask('w-sync', { findingIds: [findings[0].id] });
  await post(`exceptions/${exception.id}/approve`, {}, 'team-lead');
  const { snippet } = await enforcement('w-sync', {
    enforced: false,
    message: 'Approved, but not enforced: Argo CD will still revert this.',
  });
  for (const route of [`/${exception.id}`, '?view=ending&entityRef=w-sync']) {
    const { body } = await portal.call(
      'developer',
      'GET',
      `exceptions${route}`,
    );
    expect((body.items?.[0] ?? body).enforcement.snippet).toBe(snippet);
  }
  expect(load(snippet).spec).toMatchObject({
    ignoreDifferences: [
      {
        kind: 'ConfigMap',
        name: 'w-sync',
        jqPathExpressions: ['.data.colour'],
      },
    ],
    syncPolicy: { syncOptions: ['RespectIgnoreDifferences=true'] },
  });

  const { body: preview } = await sync('w-sync', { dryRun: true });
  expect(preview).toMatchObject({
    changes: [{ live: 'blue', exceptionId: exception.id }],
    remaining: [{ field: 'data.extra' }],
  });
  expect((await application()).operation).toBeUndefined();
  expect((await sync('w-sync', { previewId: 'older' })).status).toBe(409);
  await sync('w-sync', { previewId: preview.previewId });
  expect((await application()).operation).toEqual({
    initiatedBy: { username: 'user:default/developer' },
    sync: {
      revision: preview.revision,
      prune: true,
      syncOptions: syncPolicy.syncOptions,
    },
  });
  expect((await sync('w-sync')).body.error.message).toContain(
    'another operation',
  );

  await post(`findings/${findings[1].id}/revert`);
  await portal.until('w-sync', { sync: 'Excepted' });
  expect(await writesOf('w-sync')).toEqual([
    'write.reverted user:default/developer',
    'write.synced user:default/developer',
  ]);
});

it('pushes a pause, and restores exactly what was there if it ends while the backend is down', async () => {
  const application = await startApplication('w-pause');
  const { spec } = await application();
  const expiresAt = inMs(12_000);
  await pause('w-pause', { expiresAt });
  await enforcement('w-pause', { enforced: true });
  await portal.stop();
  expect((await application()).spec.syncPolicy).toEqual({
    syncOptions: syncPolicy.syncOptions,
  });

  await waitFor(() => expect(inMs(0) > expiresAt).toBe(true));
  await startBackend();
  await waitFor(async () => {
    expect((await application()).spec).toEqual(spec);
    expect(await writesOf('w-pause')).toEqual([
      'write.resumed plugin:drift',
      'write.paused user:default/developer',
    ]);
  });
});

it('says so if it may no longer withdraw a pause', async () => {
  const application = await startApplication('w-stuck');
  const { id } = await pause('w-stuck');
  await enforcement('w-stuck', { enforced: true });
  await portal.stop();
  await startBackend(false);
  await portal.until('w-stuck', { sync: 'Synced' });
  await post(`exceptions/${id}/revoke`);
  await waitFor(async () =>
    expect(await portal.journal('w-stuck')).toContainEqual(
      expect.objectContaining({
        type: 'write.failed',
        comment: expect.stringMatching(/w-stuck is still paused. No scope/),
      }),
    ),
  );
  expect((await application()).spec.syncPolicy.automated).toBeUndefined();
  await portal.stop();
  await startBackend();
});

it('does not fight, or later overwrite, somebody who resumes an Application', async () => {
  const application = await startApplication('w-lifted');
  const { id } = await pause('w-lifted');
  await enforcement('w-lifted', { enforced: true });
  await inNamespace(world, 'argocd').kubectl(
    'patch application w-lifted --type=merge -p {"spec":{"syncPolicy":{"automated":{"prune":false}}}}',
  );
  await enforcement('w-lifted', {
    enforced: false,
    message: expect.stringContaining('Somebody has resumed it'),
  });
  await post(`exceptions/${id}/revoke`);
  // The run that pushes this one has also seen the other end.
  await startApplication('w-later');
  await pause('w-later');
  await enforcement('w-later', { enforced: true });
  expect((await application()).spec.syncPolicy.automated).toEqual({
    prune: false,
  });
});

it.each([
  [
    'w-set',
    {
      ownerReferences: [
        {
          apiVersion: 'argoproj.io/v1alpha1',
          kind: 'ApplicationSet',
          name: 'fleet',
          uid: '1',
        },
      ],
    },
    'ApplicationSet fleet would undo a pause',
    'ignoreApplicationDifferences',
  ],
  [
    'w-child',
    {
      annotations: {
        'argocd.argoproj.io/tracking-id':
          'root:argoproj.io/Application:argocd/w-child',
      },
    },
    'Its parent, Application root,',
    'automated: null',
  ],
  ['read-only', {}, 'No scope lets Drift push a pause', 'automated: null'],
])(
  'says that a pause of %s is not enforced',
  async (name, metadata, reason, snippet) => {
    const application = await startApplication(name, metadata);
    await pause(name);
    await enforcement(name, {
      enforced: false,
      message: expect.stringContaining(reason),
      snippet: expect.stringContaining(snippet),
    });
    expect((await application()).spec.syncPolicy).toEqual(syncPolicy);
  },
);

it('asks for no sync outside the write scope', async () => {
  const application = await startApplication('elsewhere');
  const [{ syncRefusal }] = (await portal.status('elsewhere')).targets;
  expect(syncRefusal.suggestedConfig).toContain('deployers: true');
  expect((await sync('elsewhere')).status).toBe(403);
  expect((await application()).operation).toBeUndefined();
});

it('suspends and resumes a Flux Kustomization, and asks it to reconcile', async () => {
  const name = 'w-flux';
  await world.repository.commit({
    [`${name}/a.yaml`]: flux.file(name, { colour: 'red' }),
  });
  await flux.apply(
    world,
    flux.namespace(name),
    flux.configMap(name, { colour: 'red' }, { namespace: name }),
    flux.kustomization(name),
  );
  await register(flux.fluxEntity(name));
  const read = () =>
    inNamespace(world, 'flux-system').read(`kustomization/${name}`);
  const { spec } = await read();

  const { id } = await pause(name);
  await enforcement(name, { enforced: true });
  expect((await read()).spec.suspend).toBe(true);
  expect((await sync(name)).status).toBe(422);
  await post(`exceptions/${id}/revoke`);
  await waitFor(async () => expect((await read()).spec).toEqual(spec));

  await world.setData(name, { extra: '1' });
  await portal.until(name, {
    findingCount: 1,
    targets: [{ name: expect.anything() }],
  });
  const { changes } = await waitFor(async () => {
    const answer = await sync(name);
    expect(answer.status).toBe(200);
    return answer.body;
  });
  expect(changes).toMatchObject([{ field: 'data.extra' }]);
  expect(Object.keys((await read()).metadata.annotations)).toEqual([
    'reconcile.fluxcd.io/requestedAt',
  ]);
});

it('forces a HelmRelease to upgrade, since nothing in Git has changed', async () => {
  const name = 'w-release';
  await world.repository.commit(CHART);
  await flux.apply(
    world,
    flux.namespace(name),
    deployed(name, { colour: 'red', size: 'small' }),
    release(name, {}, flux.READY),
  );
  await register(flux.fluxEntity(name));
  await world.setData(name, { colour: 'blue', extra: '1' });
  await portal.until(name, { findingCount: 2 });

  expect((await sync(name)).body).toMatchObject({
    changes: [{ field: 'data.colour' }],
    remaining: [{ field: 'data.extra' }],
  });
  const { metadata } = await inNamespace(world, 'flux-system').read(
    `helmrelease/${name}`,
  );
  // Flux forces only while the two are equal.
  const at = metadata.annotations['reconcile.fluxcd.io/requestedAt'];
  expect(Date.parse(at)).not.toBeNaN();
  expect(metadata.annotations['reconcile.fluxcd.io/forceAt']).toBe(at);
  expect(await writesOf(name)).toEqual(['write.synced user:default/developer']);
});
