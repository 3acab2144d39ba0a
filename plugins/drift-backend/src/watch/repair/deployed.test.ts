import { run } from 'drift-testbed';
import { join } from 'node:path';
import { configMap, documents } from '../../__testUtils__/argoCd';
import { startPortal } from '../../__testUtils__/portal';
import { HOUR_MS, inMs } from '../../__testUtils__/requests';
import { startWorld } from '../../__testUtils__/world';
import {
  WRITES,
  allowWrites,
  entityRoute,
  inNamespace,
  writeScope,
} from '../../__testUtils__/writing';
import * as flux from '../../deployers/flux/__testUtils__/flux';

jest.setTimeout(120_000);

let world;
let portal;
const started = [];

const post = (path, body = {}, caller = 'developer') =>
  portal.call(caller, 'POST', path, body);
const because = text => ({ reason: expect.stringContaining(text) });

/** A service whose pipeline applies on the server, which leaves no record of what it sent. */
async function service(name, apply = 'apply --server-side --force-conflicts') {
  const { kubectl, read } = inNamespace(world, name);
  await world.cluster.createNamespace(name);
  const commit = (...objects) =>
    world.repository.commit({
      [`${name}/k8s/app.yaml`]: documents(...objects),
    });
  const ask = async (route, body = {}, caller?) => {
    const [{ name: target }] = (await portal.status(name)).targets;
    return post(`${entityRoute(name)}/${route}`, { target, ...body }, caller);
  };
  return {
    kubectl,
    commit,
    ask,
    async release(...objects) {
      const revision = await commit(...objects);
      await kubectl(`${apply} -f -`, documents(...objects));
      return revision;
    },
    register(entity = world.entity(name)) {
      started.push(name);
      return portal.register(entity);
    },
    edit: data => world.setData(name, data),
    until: expected => portal.until(name, expected),
    data: async (object = name) => (await read(`configmap/${object}`))?.data,
    revertAll: async (body?) => (await ask('revert', body)).body,
  };
}

beforeAll(async () => {
  world = await startWorld();
  await flux.installFlux(world);
  await allowWrites(world);
  portal = await startPortal({
    ...world.config(),
    drift: { writes: WRITES, scopes: [writeScope({ namespaces: ['*'] })] },
  });
});

afterEach(() => Promise.all(started.splice(0).map(portal.unregister)));

afterAll(async () => {
  await portal?.stop();
  await world?.stop();
});

describe.each([
  ['server', undefined],
  ['client', 'apply'],
])(
  'with a commit waiting, and a pipeline that applies on the %s',
  (side, apply) => {
    it('undoes edits and a deletion, and rolls out nothing', async () => {
      const name = `waiting-${side}`;
      const app = await service(name, apply);
      const deployed = await app.release(
        configMap(name, { a: '1', b: '1', c: '1' }),
        configMap('dropped', { a: '1' }),
        configMap('lost', { a: '1' }),
      );
      await app.register();
      await app.until({ sync: 'Synced' });
      await app.commit(
        configMap(name, { a: '2', b: '2', c: '1', d: '2' }),
        configMap('added', { a: '2' }),
        configMap('lost', { a: '2' }),
      );
      const waiting = Array(6).fill({ cause: 'git-change' });
      const { findings } = await app.until({ findings: waiting });
      for (const { id, revertRefusal } of findings) {
        expect(revertRefusal.message).toContain('Deploy');
        const answer = await post(`findings/${id}/revert`, {
          confirmDeletions: [id],
        });
        expect(answer.status).toBe(422);
      }

      await app.edit({ a: 'hotfix', c: 'hotfix', d: 'hotfix' });
      await app.kubectl('delete configmap lost');
      await app.until({
        findings: expect.arrayContaining(
          [{ field: 'data.c' }, { type: 'missing', cause: 'live-edit' }].map(
            expect.objectContaining,
          ),
        ),
      });
      const preview = await app.revertAll({ dryRun: true });
      expect(preview).toMatchObject({
        revision: deployed,
        steps: [
          { action: 'create' },
          { findings: [{ desired: '1' }, { desired: '1' }, { type: 'added' }] },
        ],
      });
      await app.revertAll({
        previewId: preview.previewId,
        confirmDeletions: findings.map(({ id }) => id),
      });
      expect(await app.data()).toEqual({ a: '1', b: '1', c: '1' });
      expect(await app.data('lost')).toEqual({ a: '1' });
      expect(await app.data('dropped')).toEqual({ a: '1' });
      expect(await app.data('added')).toBeUndefined();
      await app.until({ findings: waiting });
    });
  },
);

it('goes back to a commit between the last match and the newest', async () => {
  const app = await service('between');
  const version = (a, other) => [
    configMap('between', { a, b: '1' }),
    configMap('other', { other }),
  ];
  await app.release(...version('1', '1'));
  await app.register();
  await app.until({ sync: 'Synced' });
  await app.edit({ stray: 'x' });
  await app.until({ findingCount: 1 });
  const revision = await app.release(...version('2', '2'));
  await app.until({ findingCount: 1, targets: [{ revision }] });
  await app.commit(...version('3', '3'));
  await app.until({ findingCount: 3 });
  await app.edit({ a: 'hotfix' });
  await app.until({ findings: [{ live: 'hotfix' }, {}, {}] });

  await app.revertAll();
  expect(await app.data()).toEqual({ a: '2', b: '1' });
  expect(await app.data('other')).toEqual({ other: '2' });
});

describe('at the first scan', () => {
  it('reverts an edit and a deletion when the cluster shows the newest commit', async () => {
    const app = await service('first');
    const version = n => [
      configMap('first', { a: n, b: n }),
      configMap('lost', { a: n }),
    ];
    await app.release(...version('1'));
    await app.release(...version('2'));
    await app.edit({ a: 'hotfix' });
    await app.kubectl('delete configmap lost');
    await app.register();
    await app.until({ findingCount: 2 });

    expect((await app.revertAll()).skipped).toEqual([]);
    await app.until({ sync: 'Synced' });
  });

  it('goes back to an older commit when the cluster shows that one', async () => {
    const app = await service('older');
    await app.release(configMap('older', { a: '1', b: '1' }));
    await app.commit(configMap('older', { a: '2', b: '2' }));
    await app.edit({ a: 'hotfix' });
    await app.register();
    await app.until({ findingCount: 2 });

    await app.revertAll();
    expect(await app.data()).toEqual({ a: '1', b: '1' });
  });

  it('refuses the one field whose change may or may not have been deployed', async () => {
    const app = await service('unsure');
    await app.release(configMap('unsure', { a: '1', b: '1' }));
    await app.commit(configMap('unsure', { a: '2', b: '1' }));
    await app.edit({ a: 'hotfix', b: 'hotfix' });
    await app.register();
    await app.until({ findingCount: 2 });

    expect((await app.revertAll()).skipped).toMatchObject([
      because('nothing shows whether that change was deployed'),
    ]);
    expect(await app.data()).toEqual({ a: 'hotfix', b: '1' });
  });

  it.each(['1', '2'])(
    "follows Helm's release of version %s",
    async deployed => {
      const name = `helm-${deployed}`;
      const app = await service(name);
      for (const a of ['1', '2']) {
        await world.repository.commit({
          [`${name}/k8s/Chart.yaml`]: `{apiVersion: v2, name: ${name}, version: 1.0.0}`,
          [`${name}/k8s/templates/app.yaml`]: documents(configMap(name, { a })),
        });
        if (a !== deployed) continue;
        const chart = join(world.repository.folder, name, 'k8s');
        await run('helm', ['install', name, chart, `--namespace=${name}`], {
          env: { KUBECONFIG: world.cluster.kubeconfig, HOME: world.folder },
        });
      }
      await app.edit({ a: 'hotfix' });
      await app.register();
      await app.until({ findingCount: 1 });

      expect((await app.revertAll()).skipped).toEqual([]);
      expect(await app.data()).toEqual({ a: deployed });
    },
  );
});

it('goes back to the revision that Flux last applied, and leaves deploying to Flux', async () => {
  const name = 'fluxed';
  const app = await service(
    name,
    'apply --server-side --field-manager=kustomize-controller',
  );
  const revision = await app.release(
    configMap(name, { a: '1' }),
    configMap('lost', { a: '1' }),
  );
  await app.commit(configMap(name, { a: '2' }), configMap('lost', { a: '2' }));
  await app.edit({ a: 'hotfix' });
  await app.kubectl('delete configmap lost');
  const entries = [name, 'lost'].map(one => ({
    id: `${name}_${one}__ConfigMap`,
    v: 'v1',
  }));
  await flux.apply(
    world,
    flux.kustomization(
      name,
      { path: `./${name}/k8s` },
      { lastAppliedRevision: `main@sha1:${revision}`, inventory: { entries } },
    ),
  );
  await app.register(flux.fluxEntity(name));
  await app.until({ findingCount: 2 });

  expect(await app.revertAll()).toMatchObject({ revision, skipped: [] });
  expect([await app.data(), await app.data('lost')]).toEqual([
    { a: '1' },
    { a: '1' },
  ]);
  expect(await app.ask('deploy')).toMatchObject({
    status: 422,
    body: { error: { message: expect.stringContaining('Flux deploys') } },
  });
});

describe('Deploy', () => {
  it('rolls out the newest commit under a permission and an entry of its own', async () => {
    const app = await service('rolled');
    await app.release(configMap('rolled', { a: '1' }));
    await app.register();
    await app.until({ sync: 'Synced' });
    const revision = await app.commit(
      configMap('rolled', { a: '2' }),
      configMap('added', { a: '2' }),
    );
    await app.until({ findingCount: 2 });
    const withoutPermission = async work => {
      portal.setPolicy(({ name }) => ({
        result: name === 'drift.target.deploy' ? 'DENY' : 'ALLOW',
      }));
      return work().finally(() => portal.setPolicy());
    };

    expect((await app.ask('deploy', {}, 'outsider')).status).toBe(403);
    expect((await withoutPermission(() => app.ask('deploy'))).status).toBe(403);
    const { previewId } = (await app.ask('deploy', { dryRun: true })).body;
    expect((await app.ask('deploy', { previewId: 'older' })).status).toBe(409);
    expect(await app.data()).toEqual({ a: '1' });

    const { steps } = (await app.ask('deploy', { previewId })).body;
    await app.until({
      sync: 'Synced',
      targets: [{ deployedRevision: revision }],
    });
    const actor = 'user:default/developer';
    const journal = await portal.journal('rolled');
    expect(journal.filter(({ write }) => write)).toMatchObject(
      Array(2).fill({ type: 'write.deployed', actor, revision }),
    );
    expect(journal.filter(({ resolution }) => resolution)).toMatchObject(
      Array(2).fill({ resolution: 'deployed', actor }),
    );

    const undo = () => post(`writes/${steps[1].writeId}/undo`);
    expect((await withoutPermission(undo)).status).toBe(403);
    expect((await undo()).status).toBe(200);
    expect(await app.data()).toEqual({ a: '1' });
  });

  it("is not taken for admission when Git returns to the pipeline's last-applied value", async () => {
    const app = await service('returned', 'apply');
    await app.release(configMap('returned', { a: '1' }));
    await app.register();
    await app.until({ sync: 'Synced' });
    await app.commit(configMap('returned', { a: '2' }));
    await app.until({ findingCount: 1 });
    expect((await app.ask('deploy')).status).toBe(200);
    await app.until({ sync: 'Synced' });
    await app.commit(configMap('returned', { a: '1' }));
    await app.until({ findings: [{ desired: '1', live: '2' }] });
  });

  it("refuses objects that bear a deployer's marks", async () => {
    const app = await service('claimed');
    await app.release(configMap('claimed', { a: '1' }));
    await app.kubectl(
      'label configmap claimed kustomize.toolkit.fluxcd.io/name=apps --field-manager=kustomize-controller',
    );
    await app.commit(configMap('claimed', { a: '2' }));
    await app.register();
    await app.until({ findingCount: 1 });

    expect((await app.ask('deploy')).body.error.message).toContain(
      'is their one writer',
    );
    expect(await app.data()).toEqual({ a: '1' });
  });
});

it('does not take a commit for deployed because it changes only an excepted value', async () => {
  const name = 'under-exception';
  const app = await service(name);
  const deployedRevision = await app.release(configMap(name, { a: '1' }));
  await app.register();
  await app.until({ sync: 'Synced' });
  await app.edit({ a: 'hotfix' });
  const { entityRef, findings } = await app.until({ findingCount: 1 });
  const { body } = await post('exceptions', {
    entityRef,
    findingIds: [findings[0].id],
    reason: 'Incident',
    expiresAt: inMs(HOUR_MS),
  });
  await post(`exceptions/${body.id}/approve`, {}, 'team-lead');
  const revision = await app.commit(configMap(name, { a: '2' }));
  await app.until({
    sync: 'Excepted',
    targets: [{ revision, deployedRevision }],
  });

  await post(`exceptions/${body.id}/revoke`);
  await app.revertAll();
  expect(await app.data()).toEqual({ a: '1' });
});
