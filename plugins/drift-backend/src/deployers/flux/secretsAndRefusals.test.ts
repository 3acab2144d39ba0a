import { startPortal } from '../../__testUtils__/portal';
import { SECRET_VALUE, startWorld } from '../../__testUtils__/world';
import {
  SERVICES,
  apply,
  configMap,
  file,
  fluxEntity,
  fluxObject,
  installFlux,
  kustomization,
  namespace,
  secret,
  unknownBecause,
} from './__testUtils__/flux';

jest.setTimeout(120_000);

let world;
let portal;

beforeAll(async () => {
  world = await startWorld();
  await installFlux(world);
  const role = {
    apiVersion: 'rbac.authorization.k8s.io/v1',
    metadata: { name: 'narrow', namespace: 'flux-system' },
  };
  await apply(
    world,
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: role.metadata },
    {
      ...role,
      kind: 'Role',
      rules: [
        {
          apiGroups: ['kustomize', 'helm', 'source'].map(
            name => `${name}.toolkit.fluxcd.io`,
          ),
          resources: ['*'],
          verbs: ['get', 'list', 'watch'],
        },
      ],
    },
    {
      ...role,
      kind: 'RoleBinding',
      roleRef: {
        apiGroup: 'rbac.authorization.k8s.io',
        kind: 'Role',
        name: 'narrow',
      },
      subjects: [{ kind: 'ServiceAccount', ...role.metadata }],
    },
  );
  portal = await startPortal(
    world.config(
      world.clusterConfig(
        'narrow',
        await world.cluster.accounts.createToken('flux-system', 'narrow'),
      ),
      world.clusterConfig('refusing', 'expired-token'),
    ),
  );
});
afterAll(async () => {
  await portal?.stop();
  await world?.stop();
});

const start = async (name, ...objects) => {
  await apply(world, namespace(name), ...objects);
  await portal.register(fluxEntity(name));
};

it('substitutes variables and shows none from a Secret', async () => {
  await world.repository.commit({
    'vars/app.yaml': file('vars', {
      size: '${size}',
      tier: '${tier:=free}',
      url: 'db://${password}',
      short: '${password:0:12}',
    }),
    'vars/named.yaml': file('tls-${password}', {}),
    'vars/script.yaml': file(
      'script',
      { run: 'echo ${size}' },
      { labels: { 'kustomize.toolkit.fluxcd.io/substitute': 'disabled' } },
    ),
  });
  const postBuild = {
    substitute: { size: 'large' },
    substituteFrom: [
      { kind: 'ConfigMap', name: 'vars' },
      { kind: 'Secret', name: 'vars' },
      { kind: 'Secret', name: 'absent', optional: true },
    ],
  };
  await start(
    'vars',
    configMap('vars', { size: 'small', password: 'overridden' }),
    secret('vars', { password: `${SECRET_VALUE}\n` }),
    configMap(
      'vars',
      {
        size: 'large',
        tier: 'free',
        url: `db://${SECRET_VALUE}`,
        short: 'secret-value',
      },
      { namespace: 'vars' },
    ),
    configMap(
      `tls-${SECRET_VALUE}`,
      {},
      {
        namespace: 'vars',
        labels: { 'kustomize.toolkit.fluxcd.io/name': 'vars' },
      },
    ),
    configMap(
      'script',
      { run: 'echo ${size}' },
      {
        namespace: 'vars',
        labels: { 'kustomize.toolkit.fluxcd.io/substitute': 'disabled' },
      },
    ),
    kustomization(
      'vars',
      { postBuild },
      {
        inventory: {
          entries: [{ id: `vars_tls-${SECRET_VALUE}__ConfigMap`, v: 'v1' }],
        },
      },
    ),
  );
  const shown = [
    await portal.until('vars', {
      sync: 'Synced',
      targets: [{ notCompared: [{ resource: { name: 'tls-***' } }] }],
    }),
  ];

  await world.setData('vars', { url: 'other', short: 'other' });
  shown.push(
    await portal.until('vars', {
      findings: [{ masked: true }, { masked: true }],
    }),
  );
  await apply(world, secret('vars', { password: `a: *${SECRET_VALUE}` }));
  shown.push(await portal.until('vars', unknownBecause('is no valid object')));
  expect(
    JSON.stringify([shown, portal.logs, await portal.journal('vars')]),
  ).not.toContain('secret-value');

  await apply(
    world,
    kustomization('vars', { postBuild: { substitute: { size: 'large' } } }),
  );
  await portal.until('vars', unknownBecause('gives no value for password'));
});

it('hides values that a commit no longer uses, or that a Secret no longer has', async () => {
  const kept = { version: 'v1' };
  await world.repository.commit({ 'past/app.yaml': file('past1', kept) });
  const entry = name => ({ id: `past_${name}__ConfigMap`, v: 'v1' });
  await start(
    'past',
    secret('past', { DSN: SECRET_VALUE, one: '1', flag: 'true' }),
    configMap('past1', { ...kept, dsn: SECRET_VALUE }, { namespace: 'past' }),
    configMap('old1', {}, { namespace: 'past' }),
    kustomization(
      'past',
      { postBuild: { substituteFrom: [{ kind: 'Secret', name: 'past' }] } },
      { inventory: { entries: [entry('past1'), entry('old1')] } },
    ),
  );
  const expected = revision => ({
    findings: expect.arrayContaining([
      expect.objectContaining({ field: 'data.dsn', masked: true }),
      expect.objectContaining({ type: 'extraneous' }),
    ]),
    targets: [{ notCompared: [], revision }],
  });
  const shown = [await portal.until('past', expected(expect.any(String)))];

  await apply(world, secret('past', { DSN: 'rotated' }));
  shown.push(
    await portal.until('past', expected(await world.repository.commit({}))),
  );
  await apply(world, kustomization('past'));
  shown.push(
    await portal.until('past', expected(await world.repository.commit({}))),
  );
  expect(JSON.stringify([shown, await portal.journal('past')])).not.toContain(
    SECRET_VALUE,
  );
});

it('names an option that it does not support', async () => {
  const source = (name, spec) =>
    fluxObject('GitRepository', name, { url: world.repositoryUrl, ...spec });
  await start(
    'refused',
    source('modules', { recurseSubmodules: true }),
    source('including', { include: [{ repository: { name: 'services' } }] }),
  );
  for (const [spec, option] of [
    [{ postBuild: { invented: true } }, 'spec.postBuild.invented'],
    [{ sourceRef: { kind: 'Bucket', name: 'files' } }, 'Bucket'],
    [{ sourceRef: { ...SERVICES, name: 'modules' } }, 'spec.recurseSubmodules'],
    [{ sourceRef: { ...SERVICES, name: 'including' } }, 'spec.include'],
  ]) {
    await apply(world, kustomization('refused', spec));
    const { targets } = await portal.until('refused', unknownBecause(option));
    expect(targets[0].problem.message).toMatch(/is not supported$/);
  }
});

it('searches every cluster, falls back to flux-system and tells what it cannot read', async () => {
  await apply(
    world,
    kustomization('everywhere', {
      postBuild: { substituteFrom: [{ kind: 'Secret', name: 'unread' }] },
    }),
  );
  await portal.register(fluxEntity('everywhere', ''));
  const because = (name, text) =>
    expect.objectContaining({
      name,
      problem: expect.objectContaining({
        message: expect.stringContaining(text),
      }),
    });
  const { sync } = await portal.until('everywhere', {
    targets: expect.arrayContaining([
      because(
        'kustomization/flux-system/everywhere@main',
        'Secret flux-system/unread does not exist',
      ),
      because(
        'kustomization/flux-system/everywhere@narrow',
        'no access to Secrets',
      ),
      because('flux', 'refusing'),
      because('flux', 'backstage.io/kubernetes-cluster'),
    ]),
  });
  expect(sync).toBe('Unknown');
});
