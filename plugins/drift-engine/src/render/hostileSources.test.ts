import { temporaryFolder } from 'drift-testbed';
import {
  mkdirSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { LimitError } from '../model/errors';
import { renderHelm } from './helm/renderHelm';
import { renderJsonnet } from './jsonnet';
import { parseRemote } from './kustomize/remote';
import { renderKustomize } from './kustomize/renderKustomize';
import { TOOL_LIMITS } from './runTool';
import { SubmoduleMounts } from './submodules';

jest.setTimeout(60_000);

const folder = temporaryFolder();
const CANARY = 'outside-value-canary';
const OUTSIDE = join(folder, 'outside.yaml');
const configMap = value =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: x}\ndata:\n  a: ${value}\n`;
writeFileSync(OUTSIDE, configMap(CANARY));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => jest.restoreAllMocks());

// Sources name this server as HOST. No tool may ever connect to it.
let connections = 0;
const decoy = createServer(socket => {
  connections++;
  socket.destroy();
});
beforeAll(() => once(decoy.listen(0, '127.0.0.1'), 'listening'));
afterEach(() => {
  if (connections)
    throw new Error('A tool connected to a host that the source named');
});
afterAll(() => void decoy.close());

const refuse = async url => Promise.reject(new Error(`Refused ${url}`));
const host = {
  openRepository: refuse,
  download: refuse,
  chartAccess: refuse,
  capabilities: async () => ({ kubeVersion: 'v1.34.0', apiVersions: [] }),
};

let trees = 0;
function treeOf(files) {
  const root = join(folder, `tree-${trees++}`);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    if (typeof content === 'object')
      symlinkSync(content.link, join(root, name));
    else
      writeFileSync(
        join(root, name),
        content.replaceAll('HOST', `127.0.0.1:${decoy.address().port}`),
      );
  }
  return { id: root, withFiles: read => read(root) };
}

const build = (kustomization, files = {}) =>
  renderKustomize(
    {
      tree: treeOf({ 'kustomization.yaml': kustomization, ...files }),
      path: '.',
      helm: {},
    },
    host,
  );

function template(files, { chart = '', ...request } = {}) {
  const tree = treeOf({
    'Chart.yaml': `apiVersion: v2\nname: x\nversion: 1.0.0\n${chart}`,
    ...files,
  });
  return renderHelm(
    {
      chart: { tree, path: '.' },
      releaseName: 'x',
      namespace: 'x',
      ...request,
    },
    host,
  );
}

const plugin = fields =>
  `{apiVersion: builtin, kind: PatchTransformer, metadata: {name: x}, ${fields}}`;
const URL = 'https://HOST/x.yaml';

it.each([
  ['resources: [../outside.yaml]', /leads out/],
  [`resources: [${OUTSIDE}]`, /leads out/],
  ['resources: [link.yaml]', /leads out/],
  [`REſOURCES: [${OUTSIDE}]`, /leads out/],
  [`configMapGenerator: [{name: x, files: [a=${OUTSIDE}]}]`, /leads out/],
  ['secretGenerator: [{name: x, Envs: [link.yaml]}]', /leads out/],
  [`patchesStrategicMerge: ["a\\n/../../../outside.yaml"]`, /leads out/],
  [`transformers: ["${plugin(`path: ${OUTSIDE}`)}"]`, /leads out/],
  [`transformers: ["${plugin(`path: '${URL}'`)}"]`, /Refused/],
  [`patches: [{path: "${URL}"}]`, /Refused/],
  [`openapi: {path: "${URL}"}`, /Refused/],
  [
    'resources: ["ssh://git@HOST/acme/base.git//web?ref=v1"]',
    /Refused https:\/\/127.0.0.1\/acme\/base.git$/,
  ],
  ['resources: ["--upload-pack=x"]', /does not exist/],
  [
    'generators: ["{apiVersion: example.com/v1, kind: Exec}"]',
    /plugin Exec is not supported/,
  ],
  [
    `generators: ["{apiVersion: builtin, kind: List, items: [{apiVersion: builtin, kind: ConfigMapGenerator, metadata: {name: x}, files: ['a=${OUTSIDE}']}]}"]`,
    /plugin List is not supported/,
  ],
  ['HelmCharts: [{name: x}]', /option HelmCharts is not supported/],
  ['helmCharts: [{name: x, repo: "https://HOST/charts"}]', /Refused/],
  ['helmCharts: [{name: ../../x}]', /leads out/],
  [
    `{helmGlobals: {chartHome: ${folder}}, helmCharts: [{name: x}]}`,
    /leads out/,
  ],
  [`helmCharts: [{name: x, valuesFile: ${OUTSIDE}}]`, /leads out/],
  ['helmCharts: [{name: x, additionalValuesFiles: [link.yaml]}]', /leads out/],
  [`helmCharts: [{name: x, valuesFile: "${URL}"}]`, /Refused/],
  [
    'helmCharts: [{name: x, nameTemplate: y}]',
    /helmCharts.0.nameTemplate is not supported/,
  ],
  ['resources: [.]', /cycle/],
])('refuses the kustomization %s', async (kustomization, message) => {
  await expect(
    build(kustomization, { 'link.yaml': { link: OUTSIDE } }),
  ).rejects.toThrow(message);
});

it("follows a link inside the repository, and a built-in plugin's file", async () => {
  const files = {
    'shared/x.yaml': configMap('one'),
    'link.yaml': { link: 'shared/x.yaml' },
    'patch.yaml': configMap('two'),
    'plugin.yaml': plugin('path: patch.yaml'),
  };
  expect(
    (await build('resources: [link.yaml]\ntransformers: [plugin.yaml]', files))
      .objects,
  ).toMatchObject([{ manifest: { data: { a: 'two' } } }]);
});

it.each([
  ['a link out', { 'templates/a.yaml': { link: OUTSIDE } }, {}, /leads out/],
  [
    'a link to its own folder',
    { 'templates/loop': { link: '..' } },
    {},
    /link to a folder that holds it/,
  ],
  [
    'a dependency outside',
    {},
    { chart: 'dependencies: [{name: other, repository: "file://../.."}]' },
    /leads out/,
  ],
  [
    'itself as a dependency',
    {},
    { chart: 'dependencies: [{name: other, repository: "file://."}]' },
    /nest deeper/,
  ],
  [
    'a repository out of scope',
    {},
    { chart: 'dependencies: [{name: other, repository: "https://HOST"}]' },
    /Refused/,
  ],
  [
    'an option as repository',
    {},
    { chart: 'dependencies: [{name: other, repository: "--debug"}]' },
    /must be an http/,
  ],
  [
    'an option as release',
    { 'templates/a.yaml': configMap('a') },
    { releaseName: '--post-renderer=x' },
    /release name/,
  ],
  [
    'encrypted values',
    {},
    { values: [{ sops: { mac: 'ENC[x]' } }] },
    /SOPS are not supported/,
  ],
  ['values outside', {}, { values: ['../outside.yaml'] }, /leads out/],
  [
    'huge output',
    { 'templates/a.yaml': configMap('{{ repeat 40000000 "x" }}') },
    {},
    /limit of 32 MiB of output/,
  ],
  [
    'a call for the environment',
    { 'templates/a.yaml': configMap('{{ env "PATH" }}') },
    {},
    /"env" not defined/,
  ],
])('refuses a chart with %s', async (_name, files, request, message) => {
  await expect(template(files, request)).rejects.toThrow(message);
});

it.each([
  [
    'seconds',
    1,
    '{{ range until 99999 }}{{ range until 99999 }}{{ end }}{{ end }}',
    /limit of 1 seconds/,
  ],
  [
    'memoryBytes',
    2 ** 28,
    '{{ range until 99999 }}{{ repeat 99999 "x" }}{{ end }}',
    /limit of 256 MiB of memory/,
  ],
])('ends a render at the limit on %s', async (limit, value, text, message) => {
  jest.replaceProperty(TOOL_LIMITS, limit, value);
  await expect(template({ 'templates/a.yaml': text })).rejects.toThrow(message);
});

it("quotes no Secret's value in a tool's error", async () => {
  const secret = `apiVersion: v1\nkind: Secret\nstringData: {password: ${CANARY}}\n`;
  for (const failing of [
    () => build('resources: [secret.yaml]', { 'secret.yaml': secret }),
    () => build(`secretGenerator: [{name: x, literals: [${CANARY}]}]`),
    () =>
      build(
        `patches: [{patch: "{apiVersion: v1, kind: Secret, metadata: {name: other}, stringData: {a: ${CANARY}}}"}]`,
      ),
    () =>
      build('secretGenerator: [{name: x, envs: [.env]}]', {
        '.env': `a=${CANARY}\na=${CANARY}`,
      }),
    () => template({ 'templates/a.yaml': configMap(`*${CANARY}`) }),
    () =>
      template({
        'templates/a.yaml': `${secret}metadata: {name: [${CANARY}]}`,
      }),
  ]) {
    const error = await failing().catch(thrown => thrown);
    expect(error.message).toMatch(/failed/);
    expect(error.message).not.toContain(CANARY);
  }
});

it('refuses subcharts that aliases multiply', async () => {
  const dependencies = Array.from({ length: 50 }, (_, n) => ({
    name: 'x',
    version: '1.0.0',
    alias: `a${n}`,
  }));
  const chart = `dependencies: ${JSON.stringify(dependencies)}`;
  const files = Array.from({ length: 8 }, (_, depth) => [
    `${'charts/x/'.repeat(depth + 1)}Chart.yaml`,
    `apiVersion: v2\nname: x\nversion: 1.0.0\n${chart}`,
  ]);
  await expect(template(Object.fromEntries(files), { chart })).rejects.toThrow(
    'its subcharts exceed the limit of 8 MiB',
  );
});

it.each([
  [
    'values that aliases multiply',
    {
      'values.yaml': `a: &a ${'x'.repeat(10_000)}\nb: [${'*a,'.repeat(1000)}]`,
    },
    {},
    'values.yaml: exceeds the limit',
  ],
  [
    'values that add up',
    {},
    { values: Array(9).fill({ a: 'x'.repeat(2 ** 20) }) },
    'The values: exceeds the limit',
  ],
  [
    'vast templates',
    { 'templates/a.yaml': '{{'.repeat(2 ** 23 + 1) },
    {},
    'templates exceed the limit of 16 MiB',
  ],
])('refuses %s', async (_, files, request, message) => {
  const failing = template(files, request);
  await expect(failing).rejects.toThrow(message);
  await expect(failing).rejects.toBeInstanceOf(LimitError);
});

it("hides credentials in a chart's own message", async () => {
  const failing = template(
    {
      'templates/a.yaml': `{{ fail (printf "%s is too weak for db://app:%s@db" .Values.dbPassword "${CANARY}") }}`,
    },
    { values: [{ dbPassword: 'weak-one' }] },
  );
  await expect(failing).rejects.toThrow(
    '(hidden) is too weak for db://app:(hidden)@db',
  );
});

it.each([
  [
    'github.com/acme/base/web?ref=v1',
    { repository: 'https://github.com/acme/base', ref: 'v1', path: 'web' },
  ],
  [
    'https://git.example.com/a/b/c//web/prod',
    { repository: 'https://git.example.com/a/b/c', path: 'web/prod' },
  ],
  [
    'ssh://git@git.example.com:2222/a/b.git',
    { repository: 'https://git.example.com/a/b.git', path: '.' },
  ],
  [
    'git@ssh.dev.azure.com:v3/acme/shop/base//web?ref=v1',
    {
      repository: 'https://dev.azure.com/acme/shop/_git/base',
      ref: 'v1',
      path: 'web',
    },
  ],
  [URL, { url: URL }],
  ['../base', undefined],
])('reads the resource %s', (target, expected) => {
  expect(parseRemote(target)).toEqual(expected);
});

describe('Jsonnet', () => {
  const evaluate = (code, request = {}) =>
    renderJsonnet({
      tree: treeOf({
        'app/main.jsonnet': `{apiVersion: 'v1', kind: 'ConfigMap', metadata: {name: 'x'}, data: {a: ${code}}}`,
        'app/link.txt': { link: OUTSIDE },
        'app/other.libsonnet': `importstr '${OUTSIDE}'`,
      }),
      file: 'app/main.jsonnet',
      libraries: ['app'],
      extVars: [],
      tlas: [],
      ...request,
    });
  const variable = (value, name = 'x') => ({
    extVars: [{ name, value, code: true }],
  });

  it.each(
    [
      [`importstr '${OUTSIDE}'`, /leads out/],
      [`importbin@"${OUTSIDE}"`, /leads out/],
      ["importstr '../../outside.yaml'", /does not exist in the repository/],
      [`importstr '${'../'.repeat(40)}outside.yaml'`, /cannot climb/],
      ["importstr 'link.txt'", /leads out/],
      ["[importstr 'other.libsonnet', import 'other.libsonnet']", /leads out/],
      [`'\n// ' + importstr '${OUTSIDE}'`, /leads out/],
      [`/*\n# */ importstr '${OUTSIDE}'`, /leads out/],
      [`"import '" + importstr '${OUTSIDE}'`, /leads out/],
      [`importstr /* */ '${OUTSIDE}'`, /plain path/],
      [`importstr '\\u002f${OUTSIDE}'`, /plain path/],
      ["importstr 'absent/../main.jsonnet'", /plain path/],
      ["importstr '../absent.txt'", /does not exist/],
      [`importstr ('${OUTSIDE}')`, /omputed imports/],
      ["std.extVar('PATH')", /ndefined external variable/],
      ["std.extVar('x')", /leads out/, variable(`importstr '${OUTSIDE}'`)],
      [
        "std.extVar('x')",
        /cannot climb/,
        variable("importstr '../outside.yaml'"),
      ],
      ["'a'", /is not valid/, variable('1', '-o')],
      ["'a'", /leads out/, { libraries: ['..'] }],
    ].map(([code, message, request = {}]) => [code, message, request]),
  )('refuses %s', async (code, message, request) => {
    await expect(evaluate(code, request)).rejects.toThrow(message);
  });

  it('finds nothing outside where the program looks further than Drift had to', async () => {
    // Together, the two paths are too long to open.
    const path = `${'./'.repeat(700)}../../..${OUTSIDE}`;
    const tree = treeOf({
      'x/y/z/main.jsonnet': `import '${'./'.repeat(1500)}../../../a/b/c/next.jsonnet'`,
      'a/b/c/next.jsonnet': `error importstr '${path}'`,
      [OUTSIDE.slice(1)]: 'inside',
    });
    const request = { tree, file: 'x/y/z/main.jsonnet', libraries: ['.'] };
    const { message } = await evaluate('', request).catch(error => error);
    expect(message).toContain('jsonnet failed');
    expect(message).not.toMatch(/inside|apiVersion|canary|\(\.\.\.\)/);
  });

  it('is stopped at the time limit', async () => {
    jest.replaceProperty(TOOL_LIMITS, 'seconds', 0.5);
    await expect(
      evaluate('local f(n) = if n == 0 then 1 else f(n - 1) + f(n - 1); f(60)'),
    ).rejects.toThrow('exceeded the limit of 0.5 seconds');
  });
});

it('asks the host for a submodule, and only for one that is read', async () => {
  const submodules = async () => [
    { path: 'app/vendor', commit: 'c', url: '../other.git' },
  ];
  const mounts = await SubmoduleMounts.of(
    { ...treeOf({ 'app/a.yaml': '' }), submodules },
    {
      url: 'git@example.com:acme/web.git',
      folder: join(folder, 'mounts'),
      host,
    },
  );
  await mounts.mountBelow('app', () => false);
  await mounts.tree.withFiles(async () => {}, 'app/a.yaml');
  const refusal = 'Refused https://example.com/acme/other.git';
  await expect(mounts.mountBelow('app')).rejects.toThrow(refusal);
  await expect(
    mounts.tree.withFiles(async () => {}, 'app/vendor/a.yaml'),
  ).rejects.toThrow(refusal);
});

it.each([
  ['behind a link', { 'app/a': { link: join(folder, 'elsewhere') } }],
  ['over a link', { 'app/a/b/inner': { link: join(folder, 'elsewhere') } }],
])('copies no submodule %s', async (name, files) => {
  mkdirSync(join(folder, 'elsewhere'), { recursive: true });
  const submodules = async () => [
    { path: 'app/a/b', commit: 'c', url: '../other.git' },
  ];
  const mounts = await SubmoduleMounts.of(
    { ...treeOf(files), submodules },
    {
      url: 'https://example.com/acme/web.git',
      folder: join(folder, name),
      host: { openRepository: async () => treeOf({ 'inner/planted': '' }) },
    },
  );
  await expect(mounts.mountBelow('app')).rejects.toThrow(
    'holds a link or other files',
  );
  expect(readdirSync(join(folder, 'elsewhere'))).toEqual([]);
});
