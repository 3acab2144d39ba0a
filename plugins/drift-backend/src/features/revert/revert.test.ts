import { waitFor } from 'drift-testbed';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { startPortal } from '../../__testUtils__/portal';
import { HOUR_MS, inMs } from '../../__testUtils__/requests';
import { SECRET_VALUE, manifests, startWorld } from '../../__testUtils__/world';
import {
  WRITES,
  allowWrites,
  bind,
  entityRoute,
  inNamespace,
  writeScope,
} from '../../__testUtils__/writing';
import { FreshTargets } from '../../watch/repair/FreshTargets';

jest.setTimeout(120_000);

let world;
let portal;
const answers = [];

async function start(name, text = manifests(name)) {
  await portal.register(await world.deploy(name, {}, text));
  await portal.until(name, { sync: 'Synced' });
  return inNamespace(world, name);
}

async function post(path, body = {}, caller = 'developer') {
  const answer = await portal.call(caller, 'POST', path, body);
  answers.push(answer);
  return answer;
}

const revert = ({ id }, body?, caller?) =>
  post(`findings/${id}/revert`, body, caller);
const revertAll = (name, body = {}) =>
  post(`${entityRoute(name)}/revert`, { target: 'default', ...body });
const deploy = (name, body = {}) =>
  post(`${entityRoute(name)}/deploy`, { target: 'default', ...body });
const refused = (status, text) => ({
  status,
  body: { error: { message: expect.stringContaining(text) } },
});
const object = (kind, name, more = {}, apiVersion = 'v1') =>
  `---\n${JSON.stringify({ apiVersion, kind, ...more, metadata: { name, ...more.metadata } })}\n`;

beforeAll(async () => {
  world = await startWorld();
  await allowWrites(world);
  portal = await startPortal({
    ...world.config(),
    backend: world.databaseOnDisk,
    drift: {
      writes: WRITES,
      scopes: [
        writeScope({ namespaces: ['w-*'] }),
        writeScope({ namespaces: ['wide*'], clusterScoped: true }),
      ],
    },
  });
});

afterAll(async () => {
  await portal?.stop();
  await world?.stop();
});

it('previews, reverts one field, journals its author, and undoes that', async () => {
  const { read } = await start('w-one');
  await world.setData('w-one', { colour: 'blue', size: 'large' });
  const { findings } = await portal.until('w-one', { findingCount: 2 });
  const [colour] = findings;
  expect(colour.revertRefusal).toBeUndefined();
  const data = async () => (await read('configmap/w-one')).data;

  expect(await revert(colour, {}, 'outsider')).toMatchObject(
    refused(403, 'Only the owner'),
  );
  expect((await revert(colour, { dryrun: true })).status).toBe(400);
  const asText = await fetch(
    `${portal.url}/drift/findings/${colour.id}/revert`,
    {
      method: 'POST',
      headers: { Authorization: `Bearer ${portal.tokens.developer}` },
      body: JSON.stringify({ dryRun: true }),
    },
  );
  expect(asText.status).toBe(400);
  const preview = (await revert(colour, { dryRun: true })).body;
  expect(preview.steps).toMatchObject([
    { action: 'update', findings: [{ desired: 'red', live: 'blue' }] },
  ]);
  expect(await data()).toEqual({ colour: 'blue', size: 'large' });

  await world.setData('w-one', { size: 'huge' });
  for (const stale of ['previewId', 'resourceVersion'])
    expect((await revert(colour, { [stale]: preview[stale] })).status).toBe(
      409,
    );
  const { previewId } = (await revert(colour, { dryRun: true })).body;
  const { steps } = (await revert(colour, { previewId })).body;
  expect(await data()).toEqual({ colour: 'red', size: 'huge' });
  await portal.until('w-one', { findings: [{ live: 'huge' }] });
  const actor = 'user:default/developer';
  expect(await portal.journal('w-one')).toEqual(
    expect.arrayContaining(
      [
        {
          type: 'write.reverted',
          actor,
          path: ['data', 'colour'],
          write: expect.objectContaining({ undoableUntil: expect.any(String) }),
        },
        { type: 'finding.resolved', resolution: 'undone', actor },
      ].map(entry => expect.objectContaining(entry)),
    ),
  );

  const undoRefusalFor = async caller =>
    (await portal.call(caller, 'GET', 'journal?type=write.reverted')).body
      .items[0].write.undoRefusal;
  expect(await undoRefusalFor('outsider')).toContain('Only the owner');
  expect(await undoRefusalFor('team-lead')).toBeUndefined();
  const undo = caller => post(`writes/${steps[0].writeId}/undo`, {}, caller);
  expect((await undo('outsider')).status).toBe(403);
  expect((await undo('team-lead')).status).toBe(200);
  expect((await undo('team-lead')).status).toBe(409);
  await portal.until('w-one', {
    findings: [{ live: 'blue', manager: 'kubectl-patch' }, { live: 'huge' }],
  });
  expect(await portal.journal('w-one')).toContainEqual(
    expect.objectContaining({
      type: 'write.undone',
      actor: 'user:default/team-lead',
    }),
  );
});

it('reverts a target, but no excepted value, and deletes only what is confirmed', async () => {
  const name = 'w-all';
  const { kubectl, read } = await start(
    name,
    manifests(name) + object('ConfigMap', 'old'),
  );
  await world.repository.commit({ [`${name}/k8s/app.yaml`]: manifests(name) });
  await kubectl(`scale deployment/${name} --replicas=5`);
  await kubectl(`set image deployment/${name} app=app:hotfix`);
  await kubectl(
    `patch secret ${name} -p {"stringData":{"password":"live-canary"}}`,
  );
  await kubectl(`delete configmap ${name}`);
  await kubectl('create configmap stray');
  const { findings } = await waitFor(async () => {
    const status = await portal.status(name);
    expect(status.findings).toHaveLength(6);
    return status;
  });
  const find = wanted =>
    findings.find(({ type, field }) => [type, field].includes(wanted));
  const { body: exception } = await post('exceptions', {
    entityRef: `component:default/${name}`,
    findingIds: [find('spec.replicas').id],
    reason: 'Load test',
    expiresAt: inMs(HOUR_MS),
  });
  await post(`exceptions/${exception.id}/approve`, {}, 'team-lead');
  expect(await revert(find('spec.replicas'))).toMatchObject(
    refused(422, 'Revoke the exception first'),
  );

  const { body } = await revertAll(name);
  expect(
    body.steps.map(step => `${step.action} ${step.resource.kind}`),
  ).toEqual(['create ConfigMap', 'update Secret', 'update Deployment']);
  expect(body.skipped).toMatchObject([
    { reason: expect.stringContaining('part of a release') },
    { finding: { field: 'spec.replicas' } },
  ]);
  expect((await read(`deployment/${name}`)).spec.replicas).toBe(5);
  expect(atob((await read(`secret/${name}`)).data.password)).toBe(SECRET_VALUE);

  const stray = find('unmanaged');
  expect((await revert(stray)).status).toBe(400);
  expect(await read('configmap/stray')).not.toBeNull();
  const { steps } = (await revert(stray, { confirmDeletions: [stray.id] }))
    .body;
  expect(await read('configmap/stray')).toBeNull();
  await post(`writes/${steps[0].writeId}/undo`);
  expect(await read('configmap/stray')).not.toBeNull();

  await waitFor(async () =>
    expect((await portal.status(name)).findings).toHaveLength(3),
  );
  expect((await deploy(name)).body.skipped).toMatchObject([
    { reason: expect.stringContaining('needs its own confirmation') },
    { finding: { field: 'spec.replicas' } },
  ]);
  expect(await read('configmap/old')).not.toBeNull();
  await deploy(name, { confirmDeletions: [find('extraneous').id] });
  expect(await read('configmap/old')).toBeNull();
  await portal.until(name, { sync: 'Excepted' });
});

it('deploys a kind and a namespace before what needs them, and reverts their deletion', async () => {
  const definition = object(
    'CustomResourceDefinition',
    'widgets.example.com',
    {
      spec: {
        group: 'example.com',
        scope: 'Namespaced',
        names: { kind: 'Widget', plural: 'widgets' },
        versions: [
          {
            name: 'v1',
            served: true,
            storage: true,
            schema: { openAPIV3Schema: { type: 'object' } },
          },
        ],
      },
    },
    'apiextensions.k8s.io/v1',
  );
  await world.repository.commit({
    'wide/k8s/app.yaml':
      object('Widget', 'a', {}, 'example.com/v1') +
      object('ConfigMap', 'b') +
      object('Namespace', 'wide') +
      definition,
  });
  await portal.register(world.entity('wide'));
  await portal.until('wide', { findingCount: 4 });
  expect((await revertAll('wide')).body).toMatchObject({
    steps: [],
    skipped: Array(4).fill({
      reason: expect.stringContaining('cannot tell what was deployed'),
    }),
  });
  expect((await deploy('wide')).body.skipped[0].reason).toContain(
    'Missing RBAC verb "create"',
  );

  await bind(world.cluster, 'cluster-admin');
  const { body } = await deploy('wide');
  expect(body.skipped).toEqual([]);
  expect(body.steps.map(({ resource }) => resource.kind)).toEqual([
    'CustomResourceDefinition',
    'Namespace',
    'ConfigMap',
    'Widget',
  ]);
  await portal.until('wide', { sync: 'Synced' });

  await world.cluster.kubectl(['delete', 'crd', 'widgets.example.com']);
  await portal.until('wide', {
    findings: expect.arrayContaining([
      expect.objectContaining({
        detail: expect.stringContaining('does not serve'),
      }),
    ]),
  });
  expect((await revertAll('wide')).body.skipped).toEqual([]);
  await portal.until('wide', { sync: 'Synced' });
});

// Drift's account is cluster-admin by now.
it('writes nothing outside the scope, whatever a repository or an annotation says', async () => {
  const rbac = 'rbac.authorization.k8s.io/v1';
  const roleRef = { kind: 'ClusterRole', name: 'cluster-admin' };
  const inNamespaceOf = namespace => ({ metadata: { namespace } });
  const attempts = {
    elsewhere: object('ConfigMap', 'x', inNamespaceOf('kube-system')),
    'in-a-list': JSON.stringify({
      apiVersion: 'v1',
      kind: 'List',
      items: [
        JSON.parse(object('ConfigMap', 'x', inNamespaceOf('default')).slice(4)),
      ],
    }),
    binding: object('RoleBinding', 'x', { roleRef }, rbac),
    'cluster-binding': object(
      'ClusterRoleBinding',
      'x',
      { roleRef, ...inNamespaceOf('w-hostile') },
      rbac,
    ),
    namespace: object('Namespace', 'w-new'),
    application: object('Application', 'x', {}, 'argoproj.io/v1alpha1'),
    'by-name': object('ConfigMap', '../../default/configmaps/x'),
    'by-namespace': object(
      'ConfigMap',
      'x',
      inNamespaceOf('w-hostile/../default'),
    ),
    'by-annotation': object('ConfigMap', 'x'),
  };
  await world.cluster.kubectl(['create', 'namespace', 'w-hostile']);
  const everything = () =>
    world.cluster.kubectl([
      ...['get', 'configmaps,rolebindings,clusterrolebindings,namespaces'],
      ...['--all-namespaces', '-o', 'name'],
    ]);
  const names = Object.keys(attempts);
  await world.repository.commit(
    Object.fromEntries(
      names.map(name => [`${name}/k8s/a.yaml`, attempts[name]]),
    ),
  );
  await portal.register(
    ...names.map(name =>
      world.entity(name, {
        'backstage.io/kubernetes-namespace':
          name === 'by-annotation' ? 'kube-public' : 'w-hostile',
      }),
    ),
  );
  const before = await everything();

  const outcomes = {};
  for (const name of names) {
    await portal.until(name, { targets: [{ checkedAt: expect.any(String) }] });
    expect((await revertAll(name)).body.steps ?? []).toEqual([]);
    const { body } = await deploy(name);
    outcomes[name] = body.error?.message ?? body.skipped[0].reason;
  }

  expect(await everything()).toBe(before);
  const outside = expect.stringContaining('No scope lets Drift write');
  const invalid = expect.stringMatching(/not a valid|Unknown/);
  expect(outcomes).toEqual({
    ...Object.fromEntries(names.map(name => [name, outside])),
    'by-name': invalid,
    'by-namespace': invalid,
  });
  const [finding] = (await portal.status('binding')).findings;
  expect(finding.revertRefusal.suggestedConfig).toContain(
    'write: {namespaces: [w-hostile], rbac: true}',
  );
  expect((await revert(finding)).status).toBe(403);
});

it('spares a value whose exception is approved while the revert is prepared', async () => {
  const { read } = await start('w-late');
  await world.setData('w-late', { colour: 'blue' });
  const [finding] = (await portal.until('w-late', { findingCount: 1 }))
    .findings;
  const { body: exception } = await post('exceptions', {
    entityRef: 'component:default/w-late',
    findingIds: [finding.id],
    reason: 'Incident',
    expiresAt: inMs(HOUR_MS),
  });
  const opening = jest
    .spyOn(FreshTargets.prototype, 'open')
    .mockImplementation(async function openLate(...args) {
      opening.mockRestore();
      await post(`exceptions/${exception.id}/approve`, {}, 'team-lead');
      return this.open(...args);
    });

  expect(await revert(finding)).toMatchObject(
    refused(422, 'An exception in force'),
  );
  expect((await read('configmap/w-late')).data.colour).toBe('blue');
});

it("stops all writing at an admin's word, and journals that", async () => {
  const { read } = await start('w-stop');
  await world.setData('w-stop', { colour: 'blue' });
  const [finding] = (await portal.until('w-stop', { findingCount: 1 }))
    .findings;
  const reason = 'Incident';
  expect((await post('writes/stop', { reason })).status).toBe(403);
  await post('writes/stop', { reason }, 'platform-admin');

  expect(await revert(finding)).toMatchObject(refused(423, reason));
  expect(await portal.status('w-stop')).toMatchObject({
    writesStopped: { reason },
    findings: [{ revertRefusal: { message: expect.stringContaining(reason) } }],
  });
  expect((await read('configmap/w-stop')).data.colour).toBe('blue');

  const withoutBody = await fetch(`${portal.url}/drift/writes/allow`, {
    method: 'POST',
    headers: { Authorization: `Bearer ${portal.tokens['platform-admin']}` },
  });
  expect(withoutBody.status).toBe(200);
  expect((await revert(finding)).status).toBe(200);
  const path = 'journal?type=writes.stopped&type=writes.allowed';
  expect(
    (await portal.call('platform-admin', 'GET', path)).body.items,
  ).toMatchObject([
    { type: 'writes.allowed', actor: 'user:default/platform-admin' },
    { type: 'writes.stopped', reason },
  ]);
});

it("has let no Secret's value into an answer, a log or the database", () => {
  const folder = join(world.folder, 'database');
  const stored = readdirSync(folder).map(file =>
    readFileSync(join(folder, file), 'latin1'),
  );
  const everything = [JSON.stringify([answers, portal.logs]), ...stored].join();
  expect(everything).toContain('write.reverted');
  for (const value of [SECRET_VALUE, 'live-canary'])
    expect(
      [value, btoa(value)].filter(form => everything.includes(form)),
    ).toEqual([]);
});
