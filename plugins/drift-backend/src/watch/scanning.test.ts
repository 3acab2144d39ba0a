import { createBackendModule } from '@backstage/backend-plugin-api';
import { driftHealthExtensionPoint } from 'backstage-plugin-drift-node';
import { waitFor } from 'drift-testbed';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { watchLaunches } from '../__testUtils__/launches';
import { component, startPortal } from '../__testUtils__/portal';
import {
  GIT_PASSWORD,
  SECRET_VALUE,
  manifests,
  startWorld,
} from '../__testUtils__/world';

jest.setTimeout(120_000);

const healthModule = createBackendModule({
  pluginId: 'drift',
  moduleId: 'health',
  register: env =>
    env.registerInit({
      deps: { health: driftHealthExtensionPoint },
      init: async ({ health }) =>
        health.addHealthCheck({
          group: '',
          kind: 'ConfigMap',
          check: live =>
            live.data?.colour === 'black'
              ? { status: 'Degraded', message: 'Too dark' }
              : undefined,
        }),
    }),
});

const CHECK = 'checks/ConfigMap/health.lua';

let world;
let portal;
let config;

beforeAll(async () => {
  world = await startWorld();
  await world.repository.commit({ [CHECK]: 'return nil' });
  config = {
    ...world.config(),
    backend: world.databaseOnDisk,
    drift: {
      health: { checks: { repository: world.repositoryUrl, path: 'checks' } },
      comparison: {
        ignore: [
          {
            kind: 'ConfigMap',
            path: 'data.stamp',
            reason: 'Written by the release job',
          },
        ],
      },
    },
  };
  portal = await startPortal(config, { features: [healthModule] });
});

afterAll(async () => {
  await portal?.stop();
  await world?.stop();
});

async function synced(name, annotations?) {
  await portal.register(await world.deploy(name, annotations));
  return portal.until(name, { sync: 'Synced' });
}

it('reports a deployed service with its owner, source and revision', async () => {
  const status = await synced('web');
  const revision = await world.repository.git('rev-parse', 'HEAD');
  expect(status).toMatchObject({
    entityRef: 'component:default/web',
    owner: 'group:default/storefront',
    // No controller runs here, so the Deployment never rolls out.
    health: 'Progressing',
    culprit: { resource: { kind: 'Deployment', name: 'web' } },
    findings: [],
    targets: [
      {
        name: 'default',
        source: {
          repository: world.repositoryUrl,
          path: 'web/k8s',
          ref: 'main',
        },
        cluster: 'main',
        namespace: 'web',
        revision,
        deployedRevision: revision,
        revisionUrl: `${world.repositoryUrl}/commit/${revision}`,
        objectCount: 3,
      },
    ],
  });
  await waitFor(async () =>
    expect((await portal.status('web')).checkedAt > status.checkedAt).toBe(
      true,
    ),
  );
});

it('moves the time of the check in the fleet’s table, though nothing else changes', async () => {
  await synced('quiet');
  const checkedAt = async () =>
    (await portal.call('developer', 'GET', 'fleet?search=quiet')).body.items[0]
      .checkedAt;
  // The first scans may still find something new to store.
  for (let scans = 0; scans < 3; scans++) {
    const before = await checkedAt();
    await waitFor(async () => expect((await checkedAt()) > before).toBe(true));
  }
});

it('serves many findings as a sample and in pages', async () => {
  await synced('flooded');
  const data = Object.fromEntries(
    Array.from({ length: 12 }, (_, index) => [`key${index}`, 'added']),
  );
  await world.cluster.kubectl([
    ...['-n', 'flooded', 'patch', 'configmap/flooded', '--patch'],
    JSON.stringify({ data }),
  ]);
  await portal.until('flooded', { findingCount: 12 });
  const get = async (rest, user = 'developer') =>
    (
      await portal.call(
        user,
        'GET',
        `entities/component/default/flooded${rest}`,
      )
    ).body;
  expect((await get('')).findings).toHaveLength(12);
  const sample = await get('?findings=5');
  expect([sample.findings.length, sample.findingCount]).toEqual([5, 12]);

  const first = await get('/findings?limit=8');
  const second = await get(`/findings?limit=8&cursor=${first.nextCursor}`);
  expect(second).toMatchObject({ total: 12 });
  expect(second.nextCursor).toBeUndefined();
  expect(
    [...first.items, ...second.items].map(({ path }) => path[1]).sort(),
  ).toEqual(Object.keys(data).sort());
  expect(await get('/findings?search=key11')).toMatchObject({
    total: 1,
    items: [{ live: 'added' }],
  });
  expect(await get('/findings?cause=git-change')).toEqual({
    total: 0,
    items: [],
  });
  expect(JSON.stringify(await get('/findings', 'outsider'))).not.toContain(
    '"live"',
  );
});

it('follows a finding from the edit to its undoing, under one id', async () => {
  await synced('edited');
  portal.signals.length = 0;
  await world.cluster.kubectl([
    '-n',
    'edited',
    'set',
    'env',
    'deployment/edited',
    'DEBUG=1',
  ]);
  const [finding] = (await portal.until('edited', { sync: 'OutOfSync' }))
    .findings;
  expect(finding).toEqual({
    changedAt: finding.firstSeenAt,
    environment: 'main',
    targetLabel: 'main',
    revertRefusal: {
      message: expect.stringContaining('No scope lets Drift write'),
      suggestedConfig: expect.any(String),
    },
    id: expect.any(String),
    target: 'default',
    type: 'added',
    cause: 'live-edit',
    manager: 'kubectl-set',
    writtenAt: expect.any(String),
    firstSeenAt: expect.any(String),
    resource: {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      namespace: 'edited',
      name: 'edited',
    },
    path: [
      'spec',
      'template',
      'spec',
      'containers',
      { name: 'app' },
      'env',
      { name: 'DEBUG' },
    ],
    field: 'spec.template.spec.containers[name=app].env[name=DEBUG]',
    live: { name: 'DEBUG', value: '1' },
  });
  expect(portal.signals).toContainEqual({
    recipients: { type: 'user', entityRef: ['user:default/developer'] },
    channel: 'drift:component:default/edited',
    message: {},
  });

  await world.cluster.kubectl([
    '-n',
    'edited',
    'set',
    'env',
    'deployment/edited',
    'DEBUG=2',
  ]);
  await portal.until('edited', {
    findings: [
      {
        id: finding.id,
        firstSeenAt: finding.firstSeenAt,
        live: { value: '2' },
      },
    ],
  });
  await world.cluster.kubectl([
    '-n',
    'edited',
    'set',
    'env',
    'deployment/edited',
    'DEBUG-',
  ]);
  await portal.until('edited', { sync: 'Synced', findings: [] });
  expect(await portal.journal('edited')).toMatchObject(
    ['finding.resolved', 'finding.changed', 'finding.opened'].map(type => ({
      type,
      actor: null,
      resource: finding.resource,
      path: finding.path,
    })),
  );
});

it('keeps the deployed revision behind a commit until the cluster matches it', async () => {
  const deployedRevision = (await synced('released')).targets[0].revision;
  const next = manifests('released', 'app:2.0');
  const revision = await world.repository.commit({
    'released/k8s/app.yaml': next,
  });
  const { findings } = await portal.until('released', {
    sync: 'OutOfSync',
    targets: [{ revision, deployedRevision }],
  });
  expect(findings).toMatchObject([{ desired: 'app:2.0', live: 'app:1.0' }]);
  expect(findings[0].cause).not.toBe('live-edit');
  await world.cluster.kubectl(['-n', 'released', 'apply', '-f', '-'], next);
  await portal.until('released', {
    sync: 'Synced',
    targets: [{ revision, deployedRevision: revision }],
  });
});

it('calls a deletion a live edit and names the missing object as the culprit', async () => {
  await synced('deleted');
  await world.cluster.kubectl([
    '-n',
    'deleted',
    'delete',
    'configmap',
    'deleted',
  ]);
  expect(await portal.until('deleted', { sync: 'OutOfSync' })).toMatchObject({
    health: 'Missing',
    culprit: { resource: { kind: 'ConfigMap' } },
    findings: [{ type: 'missing', cause: 'live-edit', path: [] }],
  });
});

it('excuses replicas from the moment that Git has their autoscaler', async () => {
  await synced('scaled');
  await world.cluster.kubectl([
    '-n',
    'scaled',
    'scale',
    'deployment/scaled',
    '--replicas=5',
  ]);
  await portal.until('scaled', { findings: [{ field: 'spec.replicas' }] });
  await world.cluster.kubectl([
    '-n',
    'scaled',
    'autoscale',
    'deployment/scaled',
    '--max=9',
  ]);
  await portal.until('scaled', {
    findings: [{ field: 'spec.replicas' }, { type: 'unmanaged' }],
  });
  await world.repository.commit({
    'scaled/k8s/hpa.yaml': await world.cluster.kubectl(
      '-n scaled get hpa/scaled -o yaml'.split(' '),
    ),
  });
  const { targets } = await portal.until('scaled', { sync: 'Synced' });
  expect(targets[0].ownedByOthers).toMatchObject([
    { field: 'spec.replicas', manager: 'HorizontalPodAutoscaler/scaled' },
  ]);
});

it('checks each environment of a list on its own', async () => {
  await world.deploy('staging');
  await world.repository.git('tag', '--annotate', '--message=Release', '1.10');
  await world.deploy('production');
  await world.setData('production', { colour: 'blue' });
  const targets = `
- { name: staging, path: staging/k8s, namespace: staging, ref: 1.10 }
- { name: production, path: ../production/k8s/app.yaml, namespace: production }`;
  await portal.register(world.entity('shop', { 'drift/targets': targets }));
  const status = await portal.until('shop', {
    targets: [
      { name: 'staging', sync: 'Synced' },
      { name: 'production', sync: 'OutOfSync' },
    ],
  });
  expect(status).toMatchObject({
    sync: 'OutOfSync',
    findings: [{ target: 'production' }],
  });
  expect(status.targets[0].revision).toBe(
    await world.repository.git('rev-parse', '1.10^{commit}'),
  );
});

it("follows the admin's repository of health checks", async () => {
  await synced('scripted');
  await world.repository.commit({
    [CHECK]: `if obj.data.colour == 'mauve' then
      return { status = 'Degraded', message = 'Too ' .. obj.data.colour }
    end`,
  });
  await world.setData('scripted', { colour: 'mauve' });
  await portal.until('scripted', {
    health: 'Degraded',
    culprit: { message: 'Too mauve' },
  });
  await world.setData('scripted', { colour: 'red' });
  await portal.until('scripted', { sync: 'Synced', health: 'Progressing' });
});

it("applies the admin's ignore rules and a module's health check", async () => {
  await synced('tuned');
  await world.setData('tuned', { stamp: '42', colour: 'black' });
  expect(await portal.until('tuned', { health: 'Degraded' })).toMatchObject({
    culprit: { message: 'Too dark' },
    findings: [{ field: 'data.colour' }],
    targets: [
      {
        ignored: [
          {
            field: 'data.stamp',
            live: '42',
            reason: 'Written by the release job',
          },
        ],
      },
    ],
  });
});

it('shares one watch per kind and one fetch per commit among all targets', async () => {
  await synced('first');
  const { targets } = await synced('second');
  await portal.until('first', { targets: [{ revision: targets[0].revision }] });
  // A watch is renewed every 30 seconds, and goes uncounted meanwhile. Too many are not waited out.
  const metrics = await waitFor(async () => {
    const text = await world.cluster.kubectl(['get', '--raw', '/metrics']);
    const tooFew =
      /^apiserver_longrunning_requests\{.*resource="(configmaps".*scope="cluster".* 0|deployments".*scope="cluster".* [01])$/m;
    expect(tooFew.exec(text)?.[0]).toBeUndefined();
    return text;
  });
  // The search for strays has a watch of its own on Deployments, but none on ConfigMaps.
  expect(
    metrics.match(
      /^apiserver_longrunning_requests\{.*resource="configmaps".*scope="cluster".*/gm,
    ),
  ).toEqual([expect.stringMatching(/ 1$/)]);
  expect(
    metrics.match(
      /^apiserver_longrunning_requests\{.*resource="deployments".*/gm,
    ),
  ).toEqual([expect.stringMatching(/scope="cluster".* 2$/)]);

  const git = watchLaunches();
  const revision = await world.repository.commit({});
  for (const name of ['first', 'second'])
    await portal.until(name, { targets: [{ revision }] });
  expect(git.commands.filter(words => words.includes('fetch'))).toHaveLength(1);
  git.stop();
});

it('tells an entity without annotations from one that does not exist', async () => {
  await portal.register(component('plain', {}));
  expect(await portal.until('plain', { configured: false })).toMatchObject({
    sync: 'Unknown',
    targets: [],
  });
  expect(
    (await portal.call('developer', 'GET', 'entities/component/default/absent'))
      .status,
  ).toBe(404);
});

it('lists entities by filter and by page', async () => {
  const names = ['listed-a', 'listed-b', 'listed-c'];
  for (const name of names) await world.deploy(name);
  await world.cluster.kubectl([
    'label',
    'namespace',
    ...names,
    '--overwrite',
    'drift/owner=billing',
  ]);
  await world.setData('listed-b', { colour: 'black' });
  await portal.register(
    ...names.map(name => world.entity(name, {}, 'billing')),
  );
  for (const name of names)
    await portal.until(name, { targets: [{ objectCount: 3 }] });
  const list = async query =>
    (await portal.call('developer', 'GET', `entities?owner=billing&${query}`))
      .body;
  const refs = ({ items }) =>
    items.map(({ entityRef }) => entityRef.split('/')[1]);

  expect(refs(await list('sync=Synced'))).toEqual(['listed-a', 'listed-c']);
  expect(
    refs(await list('sync=Synced&sync=OutOfSync&health=Degraded')),
  ).toEqual(['listed-b']);
  const first = await list('limit=2');
  const second = await list(`limit=2&cursor=${first.nextCursor}`);
  expect([refs(first), refs(second), second.nextCursor]).toEqual([
    ['listed-a', 'listed-b'],
    ['listed-c'],
    undefined,
  ]);
  expect((await list('sync=green')).error.message).toMatch(
    /^sync\.0: .*Synced/,
  );
});

it('keeps findings while an entity is out of the catalog, and across a restart', async () => {
  await synced('kept');
  await world.setData('kept', { colour: 'blue' });
  const { findings } = await portal.until('kept', { sync: 'OutOfSync' });

  await portal.unregister('kept');
  await waitFor(async () =>
    expect((await portal.status('kept')).error.name).toBe('NotFoundError'),
  );
  await portal.stop();
  const restartedAt = new Date().toISOString();
  portal = await startPortal(config, { entities: [world.entity('kept')] });
  await waitFor(async () =>
    expect((await portal.status('kept')).checkedAt > restartedAt).toBe(true),
  );
  expect((await portal.status('kept')).findings).toEqual(findings);
  expect(await portal.journal('kept')).toMatchObject([
    { type: 'finding.opened' },
  ]);
});

it("lets no Secret's value into a response, the log or the database", async () => {
  await synced('guarded');
  const hotfix = 'hotfix-value-canary';
  await world.cluster.kubectl([
    '-n',
    'guarded',
    'patch',
    'secret/guarded',
    '-p',
    `{"stringData":{"password":"${hotfix}"}}`,
  ]);
  await world.cluster.kubectl([
    '-n',
    'guarded',
    'set',
    'env',
    'deployment/guarded',
    `API_TOKEN=${hotfix}`,
  ]);
  const status = await portal.until('guarded', {
    findings: [
      { live: { name: 'API_TOKEN', value: '(hidden)' } },
      { field: 'data.password', masked: true },
    ],
  });
  const database = join(world.folder, 'database');
  const stored = readdirSync(database)
    .filter(file => file.startsWith('drift'))
    .map(file => readFileSync(join(database, file), 'latin1'));
  expect(stored.join()).toContain('API_TOKEN');
  const everything = JSON.stringify([
    status,
    await portal.journal('guarded'),
    portal.logs,
    stored,
  ]);
  for (const value of [hotfix, SECRET_VALUE, GIT_PASSWORD]) {
    expect(everything).not.toContain(value);
    expect(everything).not.toContain(Buffer.from(value).toString('base64'));
  }
  expect(JSON.stringify(status)).not.toContain('liveHash');
});
