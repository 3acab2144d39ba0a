import fc from 'fast-check';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import {
  DEPLOY,
  clientFor,
  declare,
  setUpCluster,
} from '../__testUtils__/TestCluster';
import { objectsWithEdits } from '../__testUtils__/arbitraryObjects';
import { Inspection } from '../check/Inspection';
import { planCheck } from '../check/plan';
import { Discovery } from '../cluster/discovery';
import { resourceKey } from '../model/manifest';
import { parseDocuments } from '../sources/parseDocuments';
import { Repairer } from './Repairer';
import { handBack, sendWrite } from './sending';
import { prepareUndo } from './undo';

const CASES = join(__dirname, '../__testUtils__/cases');
const cluster = setUpCluster();
const options = { hashKey: 'key' };
let admin;
let discovery;

// One for all checks, as in the backend: reading the schemas anew costs more than a check.
beforeAll(() => {
  admin = clientFor(cluster.controlPlane.kubeconfig);
  discovery = new Discovery(admin);
});

async function inspect(namespace, git) {
  discovery.refresh();
  const source = { objects: declare(git), skippedFiles: [] };
  const plan = await planCheck(source, discovery, namespace);
  const inspection = new Inspection(admin, options);
  const { findings } = await inspection.check(plan);
  return { findings, repairer: new Repairer(inspection, plan) };
}

async function commit(write) {
  const after = await sendWrite(admin, write, { dryRun: false });
  await handBack(admin, write);
  return { ...write, before: write.live, after };
}

async function revert(namespace, git, isWanted = _finding => true) {
  const { findings, repairer } = await inspect(namespace, git);
  const snapshots = [];
  for (const group of Map.groupBy(findings.filter(isWanted), ({ resource }) =>
    resourceKey(resource),
  ).values())
    snapshots.push(await commit(await repairer.restore(group)));
  return snapshots;
}

const undo = async snapshot => commit(await prepareUndo(admin, snapshot));

const drift = async (namespace, git) =>
  (await inspect(namespace, git)).findings.map(
    ({ resource, field, liveHash }) => `${resource.kind} ${field} ${liveHash}`,
  );

const drifted = readdirSync(CASES)
  .filter(file => file.endsWith('.yaml'))
  .map(file => [
    file,
    parseDocuments(readFileSync(join(CASES, file), 'utf8'), file)[0].value,
  ])
  .filter(([, { expect: expected }]) => expected.sync === 'OutOfSync');

const REFUSED = {
  'immutable-field-changed-in-git.yaml': 'does not let spec of StatefulSet',
  'injected-sidecar-edited-by-hand.yaml': 'image: Required value',
  'kind-not-served.yaml': 'does not serve Widget',
  'pod-debugged-by-hand.yaml': 'does not let spec of Pod',
  'service-no-longer-headless-in-git.yaml': 'spec.clusterIP its own value',
  'service-recreated-with-address.yaml': 'does not let spec.clusterIPs[0]',
};

it.concurrent.each(drifted)(
  'reverts %s, and undoes that',
  async (file, { setup, git, deployed: earlier = git, apply, then = [] }) => {
    const namespace = await cluster.createNamespace();
    if (setup) await cluster.install(namespace, setup);
    // The check's own test of each case has validated it.
    await cluster.deploy(namespace, apply, earlier, ['--validate=false']);
    for (const args of then) await cluster.kubectl(namespace, args);
    const before = await drift(namespace, git);

    const outcome = await revert(namespace, git).then(
      async snapshots => {
        const reverted = await drift(namespace, git);
        for (const snapshot of snapshots) await undo(snapshot);
        return { reverted, undone: await drift(namespace, git) };
      },
      error => error.message,
    );

    const refusal = expect.stringContaining(REFUSED[file] ?? '');
    expect(outcome).toEqual(
      file in REFUSED ? refusal : { reverted: [], undone: before },
    );
  },
);

it.each(Object.keys(DEPLOY).map((method, index) => [method, index]))(
  'reverts any one edit to an object that was deployed by %s',
  async (method, seed) => {
    const property = fc.asyncProperty(objectsWithEdits, async objects => {
      const namespace = await cluster.createNamespace();
      const git = objects.map(({ manifest }) => manifest);
      await cluster.deploy(namespace, method, git);
      for (const { manifest, patch } of objects)
        await cluster.patch(namespace, manifest, patch);
      expect(await revert(namespace, git)).toHaveLength(objects.length);
      expect(await drift(namespace, git)).toEqual([]);
    });
    const numRuns = Number(process.env.DRIFT_TEST_RUNS ?? 2);
    await fc.assert(property, {
      seed,
      numRuns,
      endOnFailure: true,
      includeErrorInReport: true,
    });
  },
);

const service = ({
  image = 'app:1',
  env = ['A', 'B', 'C'],
  size = 's',
} = {}) => [
  {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'web' },
    spec: {
      selector: { matchLabels: { app: 'web' } },
      template: {
        metadata: { labels: { app: 'web' } },
        spec: {
          containers: [
            {
              name: 'app',
              image,
              env: env.map(name => ({ name, value: size })),
            },
          ],
        },
      },
    },
  },
  {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'web' },
    stringData: { password: `canary-${size}` },
  },
];

async function deployed(method = 'server', git = service()) {
  const namespace = await cluster.createNamespace();
  await cluster.deploy(namespace, method, git);
  const kubectl = (line, input?) =>
    cluster.kubectl(namespace, line.split(' '), input);
  const read = async object =>
    JSON.parse(await kubectl(`get ${object} -o json`));
  return { namespace, kubectl, read };
}

it('changes only the asked field, and restores an item in its place', async () => {
  const { namespace, kubectl, read } = await deployed();
  await kubectl('set env deployment/web B- D=hotfix');
  await kubectl('set image deployment/web app=app:hotfix');
  await kubectl(
    'annotate deployment/web by=them --field-manager=some-operator',
  );
  await kubectl('rollout restart deployment/web');

  await revert(namespace, service(), ({ type }) => type === 'removed');

  const { metadata, spec } = await read('deployment/web');
  const [{ image, env }] = spec.template.spec.containers;
  expect(env.map(({ name }) => name)).toEqual(['A', 'B', 'C', 'D']);
  expect(image).toBe('app:hotfix');
  expect(metadata.annotations.by).toBe('them');
  expect(Object.keys(spec.template.metadata.annotations)).toEqual([
    'kubectl.kubernetes.io/restartedAt',
  ]);
});

describe.each(['server', 'client'])('the next %s-side deployment', method => {
  const next = service({ image: 'app:2', env: ['A', 'C'], size: 'l' });
  it.each([
    [
      'edits',
      [
        'set env deployment/web B- A=hotfix',
        'set image deployment/web app=app:hotfix',
        'patch secret web -p {"stringData":{"password":"other"}}',
      ],
    ],
    ['a deletion', ['delete deployment/web']],
  ])('after reverted %s has no conflict, and prunes', async (_, lines) => {
    const { namespace, kubectl, read } = await deployed(method);
    for (const line of lines) await kubectl(line);
    await revert(namespace, service());
    await cluster.deploy(namespace, method, next);
    expect(await drift(namespace, next)).toEqual([]);
    const { spec } = await read('deployment/web');
    expect(spec.template.spec.containers[0].env).toHaveLength(2);
  });
});

it('leaves no conflict where every object was deleted, and the deployer is unknown', async () => {
  const { namespace, kubectl } = await deployed();
  await kubectl('delete deployment/web secret/web');
  await revert(namespace, service());
  const next = service({ image: 'app:2', size: 'l' });
  await cluster.deploy(namespace, 'server', next);
  expect(await drift(namespace, next)).toEqual([]);
});

it('refuses a write to an object that has changed, but not for a new status', async () => {
  const { namespace, kubectl } = await deployed();
  const prepare = async () => {
    const { findings, repairer } = await inspect(namespace, service());
    return repairer.restore(findings);
  };
  await kubectl('set image deployment/web app=app:hotfix');
  const stale = await prepare();
  await kubectl('set image deployment/web app=app:second');
  await expect(commit(stale)).rejects.toMatchObject({ why: 'changed' });

  const write = await prepare();
  await kubectl(
    'patch deployment web --subresource=status --type=merge -p {"status":{"collisionCount":3}}',
  );
  const snapshot = await commit(write);
  await kubectl('set image deployment/web app=app:third');
  await expect(undo(snapshot)).rejects.toMatchObject({ why: 'changed' });
});

it('explains an immutable field, and quotes no Secret', async () => {
  const [, secret] = service();
  const { namespace } = await deployed('server', [
    { ...secret, immutable: true, stringData: { password: 'canary-live' } },
  ]);
  const error = await revert(namespace, [{ ...secret, immutable: true }]).catch(
    refusal => refusal,
  );
  expect(error.message).toMatch(/does not let data of Secret .* change/);

  const invalid = { ...secret, stringData: { 'bad key': 'canary' } };
  const other = await deployed('server', [secret]);
  await expect(revert(other.namespace, [invalid])).rejects.toThrow(
    /\(422\): see data\[bad key\]\. Its message is hidden/,
  );
});

it('never writes ciphertext in place of a value', async () => {
  const [, secret] = service();
  const encrypted = {
    ...secret,
    stringData: { password: 'ENC[AES256_GCM,data:abc]' },
    sops: { mac: 'ENC[mac]' },
  };
  const namespace = await cluster.createNamespace();
  await expect(revert(namespace, [encrypted])).rejects.toThrow(
    'The value is encrypted with SOPS',
  );
});

it.each(['../../kube-system/configmaps/x', '..', 'a%2Fb'])(
  'sends nothing for the name %s',
  async name => {
    const write = {
      action: 'delete',
      resource: { apiVersion: 'v1', kind: 'ConfigMap', namespace: 'a', name },
      type: { apiVersion: 'v1', plural: 'configmaps', namespaced: true },
      live: { metadata: {} },
    };
    await expect(commit(write)).rejects.toThrow('is not a valid name');
  },
);
