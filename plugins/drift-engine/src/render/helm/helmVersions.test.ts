import { run, temporaryFolder } from 'drift-testbed';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { setUpCluster } from '../../__testUtils__/TestCluster';
import { checkOnce } from '../../check/checkOnce';
import { parseOutput } from './parseOutput';
import { renderHelm } from './renderHelm';

const cluster = setUpCluster();
const folder = temporaryFolder();
afterAll(() => rmSync(folder, { recursive: true }));

const metadata = (name, more = '') =>
  `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n${more}`;
const NULLS = `top:
given: 1
cleared: 1
nested: {unset: null, cleared: 1, mentioned: null, set: null, list: [null]}
ports: {http: 80, stat: 1024}
`;
// Its last text keeps the blank lines that follow it.
const template = (kind, key, values) => `apiVersion: v1
kind: ${kind}
metadata: {name: {{ .Chart.Name }} }
${key}:
  values: {{ ${values} | toJson | quote }}
  app.conf: |+
    listen {{ .Values.port | default 80 }}


`;
const subchart = (path, name, more?) => ({
  [`${path}/Chart.yaml`]: metadata(name, more),
  [`${path}/values.yaml`]: NULLS,
  [`${path}/templates/a.yaml`]: template(
    'ConfigMap',
    'data',
    'omit .Values "deep"',
  ),
});
const FILES = {
  'Chart.yaml': metadata(
    'wrapper',
    'dependencies: [{name: sub, version: 1.0.0}, {name: sub, version: 1.0.0, alias: twin}, {name: mid, version: 1.0.0}]',
  ),
  'values.yaml': `${NULLS}sub: {ports: {http: null, other: null}, cleared: null, nested: {set: 1}}\n`,
  'templates/a.yaml': template(
    'Secret',
    'stringData',
    'omit .Values "sub" "twin" "mid"',
  ),
  ...subchart('charts/sub', 'sub'),
  'random/Chart.yaml': metadata('random'),
  'random/templates/a.yaml':
    'apiVersion: v1\nkind: Secret\nmetadata: {name: random}\nstringData: {key: x{{ randAlpha 20 }} }',
  // It does not list its own subchart.
  ...subchart('charts/mid', 'mid'),
  ...subchart('charts/mid/charts/deep', 'deep'),
};
const OVERRIDES = {
  given: null,
  unknown: null,
  nested: { cleared: null, mentioned: null, unknown: null },
};
const CASES = {
  'no values': {},
  'values with nulls': {
    values: [{ ...OVERRIDES, sub: OVERRIDES, twin: { top: 2 } }],
  },
  'a parameter inside a null': {
    parameters: [{ name: 'nested.unset.a', value: 'b' }],
  },
};

const PORTALS_PATH = process.env.PATH;
const paths = {};

beforeAll(async () => {
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, 'chart', name)), { recursive: true });
    writeFileSync(join(folder, 'chart', name), text);
  }
  const argoCd = (await run('sh', ['-c', 'command -v argocd'])).trim();
  paths[3] = dirname(argoCd) + delimiter + PORTALS_PATH;
  paths[4] = PORTALS_PATH;
  for (const [major, PATH] of Object.entries(paths))
    if (
      !(
        await run('helm', ['version', '--short'], { env: { PATH } })
      ).startsWith(`v${major}.`)
    )
      throw new Error(`Missing: Helm ${major}`);
});
afterEach(() => void (process.env.PATH = PORTALS_PATH));

const chartAt = path => ({
  tree: { id: folder, withFiles: read => read(join(folder, 'chart')) },
  path,
});

function renderByDrift(major, request) {
  process.env.PATH = paths[major];
  return renderHelm(
    {
      chart: chartAt('.'),
      releaseName: 'app',
      namespace: 'app',
      asHelm3: true,
      ...request,
    },
    { capabilities: async () => ({ kubeVersion: 'v1.34.0', apiVersions: [] }) },
  );
}

const renderByHelm = (major, { values = [{}], parameters = [] } = {}) =>
  run(
    'helm',
    [
      ...['template', 'app', 'chart', '--values=-'],
      ...parameters.map(({ name, value }) => `--set=${name}=${value}`),
    ],
    {
      cwd: folder,
      env: { PATH: paths[major] },
      input: JSON.stringify(values[0]),
    },
  );

const manifestsOf = objects => objects.map(({ manifest }) => manifest);

describe.each([3, 4])('with Helm %i on PATH', major => {
  it.each(Object.keys(CASES))(
    'renders as Helm 3 does, given %s',
    async name => {
      const { objects } = await renderByDrift(major, CASES[name]);
      expect(manifestsOf(objects)).toEqual(
        manifestsOf(await parseOutput(await renderByHelm(3, CASES[name]))),
      );
    },
  );
});

async function deployedBy(major) {
  const namespace = await cluster.createNamespace();
  const flags = ['--field-manager=argocd-controller'];
  await cluster.deploy(namespace, 'client', await renderByHelm(major), flags);
  const check = async source =>
    (await checkOnce(source, cluster.client, { namespace })).findings.map(
      ({ resource, field }) => `${resource.name} ${field}`,
    );
  return { namespace, check };
}

it.each([3, 4])(
  'finds only real changes in what Helm %i deployed',
  async major => {
    const { namespace, check } = await deployedBy(major);
    const source = await renderByDrift(4, {});
    expect(await check(source)).toEqual([]);

    const committed = await renderByDrift(4, {
      values: [{ twin: { port: 81 } }],
    });
    expect(await check(committed)).toEqual([
      'twin data.values',
      'twin data["app.conf"]',
    ]);

    // By hand, even a blank line counts.
    const data = { 'app.conf': `listen 80${'\n'.repeat(9)}` };
    await cluster.kubectl(namespace, [
      'patch',
      'configmap/sub',
      '-p',
      JSON.stringify({ data }),
    ]);
    expect(await check(source)).toEqual(['sub data["app.conf"]']);
  },
);

it('overlooks the blank lines of Helm 4 with Helm 3 on PATH', async () => {
  const { check } = await deployedBy(4);
  const findings = await check(await renderByDrift(3, {}));
  expect(findings.filter(field => field.includes('app.conf'))).toEqual([]);
});

it("takes a deployer's verdict on a random value only if a person wrote it", async () => {
  const { objects } = await renderByDrift(4, { chart: chartAt('random') });
  const namespace = await cluster.createNamespace();
  const secret = { ...objects[0].manifest, stringData: { key: 'earlier' } };
  await cluster.deploy(namespace, 'client', secret, [
    '--field-manager=argocd-controller',
  ]);
  const source = {
    objects: [{ ...objects[0], reportedAsDiffering: 'It differs' }],
  };
  const check = () => checkOnce(source, cluster.client, { namespace });
  expect(await check()).toMatchObject({
    findings: [],
    notCompared: [{ field: 'data.key' }],
  });

  const byHand = JSON.stringify({ stringData: { key: 'by hand' } });
  await cluster.kubectl(namespace, ['patch', 'secret/random', '-p', byHand]);
  expect((await check()).findings).toMatchObject([
    { field: 'data.key', manager: 'kubectl-patch', masked: true },
  ]);
});
