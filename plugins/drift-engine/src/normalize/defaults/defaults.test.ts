import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtInDefaults } from '.';
import { declare, setUpCluster } from '../../__testUtils__/TestCluster';
import { compareObject } from '../../compare/compareObject';
import { Discovery } from '../../cluster/discovery';
import { refOf } from '../../model/manifest';

const cluster = setUpCluster();
const manifests = ['workloads', 'others']
  .flatMap(name =>
    declare(
      readFileSync(
        join(__dirname, `../../__testUtils__/kinds/${name}.yaml`),
        'utf8',
      ),
    ),
  )
  .map(({ manifest }) => manifest);

async function dryRun(method, objects, flags = []) {
  const printed = await cluster.deploy('default', method, objects, [
    '--dry-run=server',
    '--output=json',
    ...flags,
  ]);
  return declare(printed).map(({ manifest }) => manifest);
}

let discovery;
async function compare(desired, live, traits = {}) {
  discovery ??= new Discovery(cluster.client);
  const kind = await discovery.traitsOf(
    await discovery.findType(desired.apiVersion, desired.kind),
  );
  const { findings, notCompared } = compareObject(
    { resource: refOf(desired), desired, live, kind: { ...kind, ...traits } },
    {},
  );
  return {
    findings: findings.map(({ field, type }) => `${field} ${type}`),
    notCompared: notCompared.map(({ field }) => field),
  };
}

const NOTHING = { findings: [], notCompared: [] };

// Without managedFields no owner can excuse a value: only the table and the assigned fields do.
describe.each([
  ['no owners', 'create', []],
  ['owners from create', 'create', ['--show-managed-fields']],
  ['owners from server-side apply', 'server', ['--show-managed-fields']],
])('a dry run with %s', (_, method, flags) => {
  let stored;
  beforeAll(async () => {
    stored = await dryRun(method, manifests, flags);
  });

  it.each(
    manifests.map((manifest, index) => [
      manifest.kind,
      manifest.metadata.name,
      index,
    ]),
  )('adds nothing unexplained to %s %s', async (_kind, _name, index) => {
    expect(await compare(manifests[index], stored[index])).toEqual(NOTHING);
  });
});

describe('a default that the table lacks', () => {
  const [deployment] = manifests;
  const FIELD = 'spec.progressDeadlineSeconds';
  const KEY = 'DeploymentSpec.progressDeadlineSeconds';
  const known = builtInDefaults.get(KEY);
  beforeEach(() => {
    builtInDefaults.delete(KEY);
  });
  afterEach(() => {
    builtInDefaults.set(KEY, known);
  });

  it('fails the test above', async () => {
    const [live] = await dryRun('create', deployment);
    expect((await compare(deployment, live)).findings).toEqual([
      `${FIELD} added`,
    ]);
  });

  it.each(['client', 'server'])(
    'is no finding after a %s apply, which records what it sent',
    async method => {
      const [live] = await dryRun(method, deployment, [
        '--show-managed-fields',
      ]);
      expect(await compare(deployment, live)).toEqual(NOTHING);
    },
  );

  it('is listed as not compared on a newer server, where nothing records what was sent', async () => {
    const [live] = await dryRun('create', deployment, [
      '--show-managed-fields',
      '--field-manager=helm',
    ]);
    expect(await compare(deployment, live, { minorVersion: 99 })).toEqual({
      findings: [],
      notCompared: [FIELD],
    });
  });
});
