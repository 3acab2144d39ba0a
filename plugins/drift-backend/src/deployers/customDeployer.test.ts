import { createBackendModule } from '@backstage/backend-plugin-api';
import {
  driftDeployersExtensionPoint,
  driftSourcesExtensionPoint,
  parseManifests,
  refOf,
} from 'backstage-plugin-drift-node';
import { waitFor } from 'drift-testbed';
import { component, startPortal } from '../__testUtils__/portal';
import { HOUR_MS, inMs } from '../__testUtils__/requests';
import { startWorld } from '../__testUtils__/world';
import {
  WRITES,
  allowWrites,
  entityRoute,
  inNamespace,
  writeScope,
} from '../__testUtils__/writing';

jest.setTimeout(120_000);

const KIND = 'acme.example.com/kind';
// Built-in kinds stand for the objects of two tools, of which only the first has a deployer.
const KINDS = { served: 'ConfigMap', unserved: 'ServiceAccount' };
const APP =
  '{apiVersion: v1, kind: ConfigMap, metadata: {name: app}, data: {colour: red}}';

const source = {
  type: 'acme',
  annotations: [KIND],
  findTargets: async ({ metadata: { name, annotations } }) => ({
    targets: [
      {
        name: 'main',
        cluster: 'main',
        namespace: name,
        spec: annotations[KIND],
      },
    ],
  }),
  load: async ({ cluster, namespace, spec: kind }) => ({
    desired: {
      objects: parseManifests(Buffer.from(APP), 'acme'),
      skippedFiles: [],
    },
    deployer: {
      name: 'Acme',
      object: 'Rollout',
      resource: { apiVersion: 'v1', kind, namespace, name: 'rollout', cluster },
      settings: [],
      ignoreRules: [],
    },
  }),
};

const setData = (live, data) => ({ live, patch: { data } });
const deployer = {
  kinds: [KINDS.served],
  sync: (live, { actor }) => setData(live, { syncFor: actor }),
  holds: async live => [
    {
      reach: 'deployment',
      edits: [{ resource: refOf(live), at: ['data', 'mode'], value: 'off' }],
    },
  ],
};

const acmeModule = createBackendModule({
  pluginId: 'drift',
  moduleId: 'acme',
  register: env =>
    env.registerInit({
      deps: {
        sources: driftSourcesExtensionPoint,
        deployers: driftDeployersExtensionPoint,
      },
      async init({ sources, deployers }) {
        sources.addSource(source);
        deployers.addDeployer(deployer);
      },
    }),
});

let world;
let portal;

const post = (path, body = {}, caller = 'developer') =>
  portal.call(caller, 'POST', path, body);
const sync = name => post(`${entityRoute(name)}/sync`, { target: 'main' });
const pause = name =>
  post('exceptions', {
    entityRef: `component:default/${name}`,
    kind: 'pause',
    target: 'main',
    breakGlass: true,
    reason: 'Incident',
    expiresAt: inMs(HOUR_MS),
  });
const rolloutOf = name =>
  inNamespace(world, name).read(`${KINDS[name]}/rollout`);
const writesOf = async name =>
  (await portal.journal(name))
    .map(({ type }) => type)
    .filter(type => type.startsWith('write.'));

beforeAll(async () => {
  world = await startWorld();
  await allowWrites(world);
  for (const name of Object.keys(KINDS)) {
    await world.cluster.createNamespace(name);
    await inNamespace(world, name).kubectl('apply -f -', APP);
  }
  await inNamespace(world, 'served').kubectl(
    'create configmap rollout --from-literal=mode=nightly',
  );
  await inNamespace(world, 'unserved').kubectl('create serviceaccount rollout');
  portal = await startPortal(
    {
      ...world.config(),
      drift: {
        writes: WRITES,
        scopes: [
          writeScope({ namespaces: Object.keys(KINDS), deployers: true }),
        ],
      },
    },
    {
      features: [acmeModule],
      entities: Object.entries(KINDS).map(([name, kind]) =>
        component(name, { [KIND]: kind }),
      ),
    },
  );
  for (const name of Object.keys(KINDS))
    await portal.until(name, { sync: 'Synced' });
});

afterAll(async () => {
  await portal?.stop();
  await world?.stop();
});

it("syncs, pauses and resumes with the writes that a module's deployer describes", async () => {
  expect((await sync('served')).status).toBe(200);
  const data = { mode: 'nightly', syncFor: 'user:default/developer' };
  expect((await rolloutOf('served')).data).toEqual(data);

  const { body } = await pause('served');
  await portal.until('served', {
    exceptions: [{ enforcement: { enforced: true } }],
  });
  expect((await rolloutOf('served')).data.mode).toBe('off');

  await post(`exceptions/${body.id}/revoke`);
  await waitFor(async () =>
    expect(await writesOf('served')).toEqual([
      'write.resumed',
      'write.paused',
      'write.synced',
    ]),
  );
  expect((await rolloutOf('served')).data).toEqual(data);
});

it('refuses to sync or pause what no deployer serves, and writes nothing', async () => {
  const before = await rolloutOf('unserved');
  const refusal = {
    message: 'Drift has no module that can ask Acme for a sync',
  };
  expect((await portal.status('unserved')).targets[0].syncRefusal).toEqual(
    refusal,
  );
  expect(await sync('unserved')).toMatchObject({
    status: 422,
    body: { error: refusal },
  });

  await pause('unserved');
  const message = expect.stringContaining(
    'no module that can hold the kind ServiceAccount',
  );
  const { exceptions } = await portal.until('unserved', {
    exceptions: [{ enforcement: { message } }],
  });
  expect(exceptions[0].enforcement).toEqual({ enforced: false, message });
  expect(await rolloutOf('unserved')).toEqual(before);
  expect(await writesOf('unserved')).toEqual([]);
});
