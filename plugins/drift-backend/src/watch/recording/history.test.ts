import { GitRepository, waitFor } from 'drift-testbed';
import { join } from 'node:path';
import { startPortal } from '../../__testUtils__/portal';
import { manifests, startWorld } from '../../__testUtils__/world';
import { Database } from '../../database/Database';

jest.setTimeout(120_000);

const NAMES = [
  'undone',
  'adopted',
  'merged',
  'replaced',
  'repeated',
  'tuned',
  'wiped',
  'raced',
  'released',
  'fought',
  'fleeting',
  'unanswered',
];
let world;
let portal;

const commit = (name, text, message?) =>
  world.repository.commit({ [`${name}/k8s/app.yaml`]: text }, message);
const kubectl = (name, args, input?) =>
  world.cluster.kubectl(['-n', name, ...args], input);
const deploy = (name, text) => kubectl(name, ['apply', '-f', '-'], text);
const hotfix = async name => {
  await kubectl(name, ['set', 'image', `deployment/${name}`, 'app=app:hotfix']);
  await portal.until(name, {
    findings: [{ live: 'app:hotfix', cause: 'live-edit' }],
  });
};
const lastEntry = async name => {
  await portal.until(name, { sync: 'Synced' });
  return (await portal.journal(name))[0];
};
const write = (name, manager, data) =>
  kubectl(name, [
    'patch',
    'configmap',
    name,
    `--field-manager=${manager}`,
    '-p',
    JSON.stringify({ data }),
  ]);

beforeAll(async () => {
  world = await startWorld();
  const entities = [];
  for (const name of NAMES) entities.push(await world.deploy(name));
  portal = await startPortal(world.config(), { entities });
  for (const name of NAMES) await portal.until(name, { sync: 'Synced' });
});

afterAll(async () => {
  await portal?.stop();
  await world?.stop();
});

it('tells an edit that was undone, and keeps a timeline per field', async () => {
  await write('undone', 'kubectl-edit', { colour: 'blue', extra: '1' });
  const { findings } = await portal.until('undone', { findingCount: 2 });
  await write('undone', 'k9s', { colour: 'red', extra: null });
  await portal.until('undone', { sync: 'Synced' });
  const timeline = async ({ id }) =>
    (await portal.call('developer', 'GET', `journal?findingId=${id}`)).body
      .items;
  expect(await timeline(findings[0])).toMatchObject([
    {
      type: 'finding.resolved',
      resolution: 'undone',
      resolvedBy: 'k9s',
      firstSeenAt: findings[0].firstSeenAt,
    },
    { type: 'finding.opened', path: ['data', 'colour'], cluster: 'main' },
  ]);
  expect(await timeline(findings[1])).toMatchObject([
    { resolution: 'undone' },
    { type: 'finding.opened' },
  ]);
});

it('tells a hotfix that Git adopted', async () => {
  await hotfix('adopted');
  const revision = await commit('adopted', manifests('adopted', 'app:hotfix'));
  expect(await lastEntry('adopted')).toMatchObject({
    resolution: 'adopted',
    revision,
  });
  expect(await portal.changes('adopted')).toMatchObject([
    { ending: 'adopted', commit: revision, endedBy: { user: 'developer' } },
  ]);
});

it('names the adopting commit among several, though its release came first', async () => {
  await hotfix('merged');
  const { repository } = world;
  const fork = await GitRepository.create(join(world.folder, 'merging'));
  await fork.git('pull', repository.folder, 'main');
  const text = manifests('merged', 'app:hotfix');
  const file = 'merged/k8s/app.yaml';
  await fork.commit({ [file]: `# Before\n${manifests('merged')}` });
  const adopting = await fork.commit({ [file]: text });
  await fork.commit({ [file]: `# After\n${text}` });
  await kubectl(
    'merged',
    ['apply', '--server-side', '--field-manager=pipeline', '-f', '-'],
    text,
  );
  await repository.git('pull', '--ff-only', fork.folder, 'main');
  await portal.until('merged', { sync: 'Synced' });
  expect(await portal.changes('merged')).toMatchObject([
    { ending: 'adopted', commit: adopting },
  ]);
});

it('calls out a hotfix that a later deployment wiped out, with the lost value', async () => {
  await hotfix('wiped');
  await commit('wiped', manifests('wiped', 'app:2.0'));
  await portal.until('wiped', {
    findings: [{ desired: 'app:2.0', cause: 'live-edit' }],
  });
  await deploy('wiped', manifests('wiped', 'app:2.0'));
  expect(await lastEntry('wiped')).toMatchObject({
    resolution: 'overwritten',
    resolvedBy: 'kubectl-client-side-apply',
    lost: { live: 'app:hotfix', manager: 'kubectl-set' },
  });
});

it('calls it out too when the deployment beats the poll of Git', async () => {
  await hotfix('raced');
  // The commit is older than its deployment, and Drift gets to see it later.
  const { repository } = world;
  const fork = await GitRepository.create(join(world.folder, 'fork'));
  await fork.git('pull', repository.folder, 'main');
  await fork.commit({ 'raced/k8s/app.yaml': manifests('raced', 'app:2.0') });
  await deploy('raced', manifests('raced', 'app:2.0'));
  await portal.until('raced', { findings: [{ live: 'app:2.0' }] });
  await repository.git('pull', '--ff-only', fork.folder, 'main');
  await portal.until('raced', { sync: 'Synced' });
  expect(await portal.journal('raced')).toMatchObject([
    { type: 'finding.resolved', resolution: 'deployed' },
    {
      type: 'finding.changed',
      resolution: 'overwritten',
      lost: { live: 'app:hotfix' },
    },
    { type: 'finding.opened' },
  ]);
  expect(await portal.changes('raced')).toMatchObject([
    { live: 'app:hotfix', ending: 'overwritten', lost: true },
  ]);
  const { body } = await portal.call(
    'developer',
    'GET',
    'journal/export?entityRef=raced&type=finding.changed',
  );
  expect(body).toContain('"app:hotfix"');
});

it('names the commit that is not deployed yet, but not for a rollback by hand', async () => {
  const release = `${manifests('released', 'app:2.0')}---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: more}}`;
  const id = await commit('released', release, 'Release 2.0');
  await world.repository.commit({ 'README.md': 'Unrelated' });
  const waiting = {
    cause: 'git-change',
    commit: {
      id,
      author: 'developer',
      subject: 'Release 2.0',
      url: `${world.repositoryUrl}/commit/${id}`,
    },
  };
  await portal.until('released', { findings: [waiting, waiting] });
  const revision = await world.repository.commit({
    'README.md': 'Still unrelated',
  });
  await portal.until('released', {
    targets: [{ revision }],
    findings: [waiting, waiting],
  });
  expect(await portal.journal('released')).toMatchObject([
    { findings: [waiting] },
    { findings: [waiting] },
  ]);

  await deploy('released', release);
  expect(await lastEntry('released')).toMatchObject({ resolution: 'deployed' });
  expect(await portal.changes('released')).toEqual([]);
  for (const image of ['app:3.0', 'app:4.0', 'app:2.0']) {
    const next = release.replace('app:2.0', image);
    await commit('released', next);
    await portal.until('released', { findings: [{ desired: image }] });
    await deploy('released', next);
    await portal.until('released', { sync: 'Synced', recurring: [] });
  }
  await kubectl('released', [
    'set',
    'image',
    'deployment/released',
    'app=app:1.0',
  ]);
  const { findings } = await portal.until('released', {
    findings: [{ cause: 'live-edit' }],
  });
  expect(findings[0].commit).toBeUndefined();
});

it('finds that commit at a first check too, through an overlay', async () => {
  const entity = await world.deploy('late', { 'drift/path': './overlay' });
  await world.repository.commit({
    'late/k8s/kustomization.yaml': 'resources: [app.yaml]',
    'late/overlay/kustomization.yaml': 'resources: [../k8s]',
  });
  const id = await commit('late', manifests('late', 'app:2.0'));
  await world.repository.commit({ 'README.md': 'Later' });
  await write('late', 'kubectl-edit', { colour: 'blue' });
  await portal.register(entity);
  await portal.until('late', {
    findings: [{ cause: 'live-edit' }, { cause: 'git-change', commit: { id } }],
  });
  expect(await portal.journal('late')).toMatchObject([
    { firstCheck: true },
    { firstCheck: true },
  ]);
});

it('keeps the record of edits that are undone at once', async () => {
  const states = ['a', 'red', 'b', 'red', 'c', 'red'].map(
    colour =>
      `{apiVersion: v1, kind: ConfigMap, metadata: {name: fleeting}, data: {colour: ${colour}, size: small}}`,
  );
  await kubectl('fleeting', ['replace', '-f', '-'], states.join('\n---\n'));
  await waitFor(async () => {
    const entries = (await portal.journal('fleeting')).reverse();
    const appeared = entries.filter(({ type }) => type !== 'finding.resolved');
    expect(appeared.map(({ findings }) => findings[0].live)).toEqual([
      'a',
      'b',
      'c',
    ]);
    expect(entries.at(-1).type).toBe('finding.resolved');
  });
});

it('records such an edit once if the answer to its commit is lost', async () => {
  const { change } = Database.prototype;
  const losing = jest
    .spyOn(Database.prototype, 'change')
    .mockImplementation(async function loseAnswer(entityRef, ...rest) {
      const result = await change.call(this, entityRef, ...rest);
      if (entityRef.endsWith('/unanswered')) throw new Error('Connection lost');
      return result;
    });
  try {
    await write('unanswered', 'kubectl-edit', { colour: 'blue' });
    await write('unanswered', 'kubectl-edit', { colour: 'red' });
    await write('unanswered', 'kubectl-edit', { size: 'large' });
    await portal.until('unanswered', { findings: [{ live: 'large' }] });
  } finally {
    losing.mockRestore();
  }
  await write('unanswered', 'kubectl-edit', { size: 'small' });
  await portal.until('unanswered', { sync: 'Synced' });
  const entries = await portal.journal('unanswered');
  expect(
    entries.map(({ type, findings }) => `${findings[0].live} ${type}`).sort(),
  ).toEqual([
    'blue finding.opened',
    'blue finding.resolved',
    'large finding.opened',
    'large finding.resolved',
  ]);
});

it('makes a fight one recurring finding that names its writers and takes a note', async () => {
  let id;
  for (let round = 0; round < 9; round++) {
    await write('fought', 'tuning-controller', { size: `size ${round}` });
    [{ id }] = (await portal.until('fought', { sync: 'OutOfSync' })).findings;
    await write('fought', 'argocd-controller', { size: 'small' });
    await portal.until('fought', { sync: 'Synced' });
  }
  const types = (await portal.journal('fought')).map(({ type }) => type);
  expect(types).toHaveLength(9);
  expect(types[0]).toBe('finding.recurring');

  const note = caller =>
    portal.call(caller, 'PUT', `findings/${id}/note`, { text: 'Hand it over' });
  expect((await note('outsider')).status).toBe(403);
  expect((await note('developer')).status).toBe(200);
  expect((await portal.status('fought')).recurring).toMatchObject([
    {
      field: 'data.size',
      recurrence: {
        count: 9,
        writers: ['tuning-controller', 'argocd-controller'],
      },
      note: { by: 'user:default/developer', text: 'Hand it over' },
    },
  ]);

  // A person who joins in is not lost among the repeats.
  await write('fought', 'kubectl-edit', { size: 'mine' });
  await portal.until('fought', {
    findings: [{ note: { text: 'Hand it over' } }],
  });
  expect((await portal.journal('fought')).slice(0, 2)).toMatchObject([
    { type: 'finding.opened', findings: [{ live: 'mine' }] },
    { type: 'finding.recurring', comment: 'Returns since the last entry: 4' },
  ]);
});

it('takes `kubectl replace` for a machine, whether it resets a field or drops one', async () => {
  await write('replaced', 'kubectl-edit', { colour: 'blue', extra: '1' });
  await portal.until('replaced', { findingCount: 2 });
  await kubectl('replaced', ['replace', '-f', '-'], manifests('replaced'));
  const lost = {
    ending: 'overwritten',
    endedBy: { manager: 'kubectl-replace' },
  };
  await portal.until('replaced', {
    sync: 'Synced',
    lostHotfixes: [lost, lost],
  });

  await write('replaced', 'kubectl-edit', { colour: 'blue' });
  await portal.until('replaced', { lostHotfixes: [{ field: 'data.extra' }] });
});

it('never damps a person', async () => {
  for (let round = 0; round < 7; round++) {
    await write('repeated', 'kubectl-patch', { colour: 'blue' });
    await portal.until('repeated', { sync: 'OutOfSync' });
    await write('repeated', 'argocd-controller', { colour: 'red' });
    await portal.until('repeated', { sync: 'Synced' });
  }
  expect(await portal.journal('repeated')).toHaveLength(14);
  expect(await portal.changes('repeated')).toHaveLength(7);
  expect((await portal.status('repeated')).lostHotfixes).toHaveLength(1);
});

it('damps a machine that writes a new value each time, under any name', async () => {
  const states = Array.from(
    { length: 30 },
    (_, size) =>
      `{apiVersion: v1, kind: ConfigMap, metadata: {name: tuned}, data: {colour: red, size: "${size}"}}`,
  );
  await kubectl(
    'tuned',
    ['replace', '--field-manager=tuner', '-f', '-'],
    states.join('\n---\n'),
  );
  await portal.until('tuned', { findings: [{ live: '29' }] });
  expect(await portal.journal('tuned')).toHaveLength(5);
  const replaced = { ending: 'replaced', endedBy: { manager: 'tuner' } };
  const [fight, ...first] = await portal.changes('tuned');
  expect(first).toMatchObject(Array(4).fill(replaced));
  expect(fight).toMatchObject({ live: '29', repeats: 25 });
  expect(fight.endedAt).toBeUndefined();
});
