import {
  GitRepository,
  startChartServer,
  startFaultProxy,
} from 'drift-testbed';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import {
  configMap,
  documents,
  startArgoWorld,
} from '../../__testUtils__/argoCd';
import { component, startPortal } from '../../__testUtils__/portal';

jest.setTimeout(180_000);

let world;
let portal;
let charts;
/** The same charts, without a password. */
let openCharts;

const TEMPLATE = `apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }} }
data:
{{- range $key, $value := .Values }}
  {{ $key }}: {{ toJson $value | quote }}
{{- end }}
`;

const chart = (path, values = '{}', template = TEMPLATE) => ({
  [`${path}/Chart.yaml`]: `apiVersion: v2\nname: ${path.split('/').pop()}\nversion: 1.0.0`,
  [`${path}/values.yaml`]: values,
  [`${path}/templates/map.yaml`]: template,
});
const map = (name, a = 'git') => documents(configMap(name, { a }));
const asJson = values =>
  Object.fromEntries(
    Object.entries(values).map(([key, value]) => [key, JSON.stringify(value)]),
  );

const FILES = {
  ...chart('chart', '{a: chart, b: chart, c: chart, d: chart, e: chart}'),
  'chart/own.yaml': '{b: own, c: own, d: own, e: own}',
  'chart/motd.txt': 'one, two\n',
  'environments/1.yaml': '{c: first}',
  'environments/2.yaml': '{c: second, d: second, e: second}',

  ...chart('packaged'),
  'packaged/inner.yaml': '{a: inner, b: inner}',
  'outer.yaml': '{b: outer}',

  'overlay/kustomization.yaml':
    'resources: [app.yaml]\nimages: [{name: app, newTag: old}]',
  'overlay/app.yaml': documents({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'app' },
    spec: {
      replicas: 1,
      selector: { matchLabels: { app: 'a' } },
      template: {
        metadata: { labels: { app: 'a' } },
        spec: { containers: [{ name: 'app', image: 'app:1' }] },
      },
    },
  }),
  'overlay/extra/kustomization.yaml':
    'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [map.yaml]',
  'overlay/extra/map.yaml': map('map'),
  'overlay/.argocd-source.yaml':
    'kustomize: {namePrefix: all-, nameSuffix: -all}',
  'overlay/.argocd-source-overlay.yaml': 'kustomize: {nameSuffix: -own}',

  'files/top.yaml': map('top'),
  'files/deep/er/inner.json': map('inner'),
  'files/deep/other.yml': map('other'),
  'files/drafts/draft.yaml': map('draft'),
  'files/marked.yaml': `# +argocd:skip-file-rendering\n${map('marked')}`,
  'flat/top.yaml': map('top'),
  'flat/deep/inner.yaml': map('inner'),

  'jsonnet/main.jsonnet': `// import '../../../notes.libsonnet' is only a comment
local map = import 'map.libsonnet';
function(size, colour) [
  map('first', { app: std.extVar('app'), size: std.toString(size + 1), colour: colour }),
  map('second', { motd: importstr '../chart/motd.txt' }),
]`,
  'jsonnet/plain.yaml': map('plain'),
  'vendor/map.libsonnet':
    "function(name, data) (import 'kinds/map.libsonnet') { metadata: { name: name }, data: data }",
  'vendor/kinds/map.libsonnet': "{ apiVersion: 'v1', kind: 'ConfigMap' }",

  'inflated/kustomization.yaml':
    'resources: [base]\nnamespace: inflated\nnamePrefix: x-',
  'inflated/base/file.yaml': '{a: file, b: file}',
  'inflated/base/more.yaml': '{c: more}',
  ...chart('inflated/base/charts/vendored', '{a: chart, d: chart}'),
  ...chart(
    'inflated/base/charts/random',
    '{}',
    `{apiVersion: v1, kind: ConfigMap, metadata: {name: {{ .Release.Name }} },
      data: {home: {{ .Release.Namespace }}, token: x{{ randAlphaNum 9 }} }}`,
  ),
};

const source = (path, more?) => world.argo.sourceOf(path, more);
const other = (name, more) =>
  source('.', { repoURL: `${world.git.url}/acme/${name}.git`, ...more });
const downloaded = repoURL => [
  {
    repoURL,
    chart: 'packaged',
    targetRevision: '1.0.0',
    helm: {
      releaseName: 'named',
      valueFiles: ['inner.yaml', 'absent.yaml', '$git/outer.yaml'],
      ignoreMissingValueFiles: true,
      values: 'c: inline',
    },
  },
  source(undefined, { ref: 'git' }),
];
const NAMED = { named: asJson({ a: 'inner', b: 'outer', c: 'inline' }) };

/** Each Application's sources, and the data of its ConfigMaps. */
const CASES = {
  layers: [
    () => [
      source('chart', {
        helm: {
          valueFiles: [
            'own.yaml',
            'absent.yaml',
            '$values/environments/*.yaml',
          ],
          ignoreMissingValueFiles: true,
          values: '{a: unused}',
          valuesObject: { d: 'object', e: 'object' },
          parameters: [
            { name: 'e', value: 'x,z=$ARGOCD_APP_NAME$$' },
            { name: 'list', value: '{p,q}' },
            { name: 'count', value: '1' },
            { name: 'text', value: '1', forceString: true },
          ],
          fileParameters: [{ name: 'motd', path: 'motd.txt' }],
        },
      }),
      source(undefined, { ref: 'values' }),
    ],
    {
      layers: asJson({
        a: 'chart',
        b: 'own',
        c: 'second',
        d: 'object',
        e: 'x,z=layers$',
        list: ['p', 'q'],
        count: 1,
        text: '1',
        motd: 'one, two\n',
      }),
    },
  ],
  http: [() => downloaded(charts.url), NAMED],
  oci: [() => downloaded(`${new URL(openCharts.url).host}/charts`), NAMED],
  overlay: [
    () => [
      source('overlay', {
        kustomize: {
          namePrefix: 'spec-',
          images: ['app=registry:5000/app:2'],
          replicas: [{ name: 'app', count: '3' }],
          components: ['extra', 'absent'],
          ignoreMissingComponents: true,
          commonLabels: { team: '${ARGOCD_APP_NAME}' },
          labelWithoutSelector: true,
          patches: [
            {
              target: { kind: 'ConfigMap' },
              patch: '- {op: replace, path: /data/a, value: patched}',
            },
          ],
        },
      }),
    ],
    { 'all-map-own': { a: 'patched' } },
  ],
  files: [
    () => [
      source('files', {
        directory: {
          recurse: true,
          include: '{*.yaml,*.json}',
          exclude: 'drafts/*',
          jsonnet: {},
        },
      }),
    ],
    { top: { a: 'git' }, inner: { a: 'git' } },
  ],
  flat: [() => [source('flat')], { top: { a: 'git' } }],
  jsonnet: [
    () => [
      source('jsonnet', {
        directory: {
          jsonnet: {
            libs: ['vendor'],
            extVars: [{ name: 'app', value: '$ARGOCD_APP_NAME' }],
            tlas: [
              { name: 'size', value: '1 + 1', code: true },
              { name: 'colour', value: 'red' },
            ],
          },
        },
      }),
    ],
    {
      first: { app: 'jsonnet', size: '3', colour: 'red' },
      second: { motd: 'one, two\n' },
      plain: { a: 'git' },
    },
  ],
  inflated: [
    () => [source('inflated')],
    {
      'x-override': asJson({ a: 'inline', b: 'file', c: 'more', d: 'chart' }),
      'x-merge': asJson({ a: 'chart', d: 'chart', e: 'inline' }),
      'x-replace': asJson({ a: 'inline', d: 'chart' }),
      'x-pulled': asJson({ a: 'inline' }),
      'x-release-name': { home: 'inflated', token: expect.any(String) },
    },
  ],
  range: [
    () => [other('tagged', { targetRevision: '>=1.0, <2' })],
    { tagged: { a: 'v1.10.0' } },
  ],
  submodule: [
    () => [other('parent', { path: 'all', directory: { recurse: true } })],
    { own: { a: 'git' }, shared: { a: 'pinned' } },
  ],
  subchart: [
    () => [other('parent', { path: 'wrapper' })],
    { subchart: { a: '"pinned"', global: '{}' } },
  ],
};

async function createOtherRepositories() {
  const create = name =>
    GitRepository.create(join(world.folder, `acme/${name}.git`));
  const tagged = await create('tagged');
  for (const tag of ['v1.9.0', 'v1.10.0', 'v1.11.0-rc.1', 'v2.0.0']) {
    await tagged.commit({ 'map.yaml': map('tagged', tag) });
    await tagged.git('tag', tag);
  }

  const [maps, library, parent] = await Promise.all(
    ['maps', 'library', 'parent'].map(create),
  );
  const submodules = [
    [
      'all/maps',
      '../maps.git',
      await maps.commit({ 'map.yaml': map('shared', 'pinned') }),
    ],
    [
      'library',
      `${world.git.url}/acme/library.git`,
      await library.commit(chart('inner', 'a: pinned')),
    ],
  ];
  await maps.commit({ 'map.yaml': map('shared', 'newer') });
  for (const [path, url, commit] of submodules) {
    mkdirSync(join(parent.folder, path), { recursive: true });
    await parent.git(
      'update-index',
      '--add',
      '--cacheinfo',
      `160000,${commit},${path}`,
    );
    for (const [key, value] of Object.entries({ path, url }))
      await parent.git(
        'config',
        '--file=.gitmodules',
        `submodule.${path}.${key}`,
        value,
      );
  }
  mkdirSync(join(parent.folder, 'wrapper/charts'), { recursive: true });
  symlinkSync(
    '../../library/inner',
    join(parent.folder, 'wrapper/charts/inner'),
  );
  await parent.commit({
    'all/own.yaml': map('own'),
    'wrapper/Chart.yaml': 'apiVersion: v2\nname: wrapper\nversion: 1.0.0',
  });
}

beforeAll(async () => {
  world = await startArgoWorld();
  const { cluster, argo, repository } = world;
  const login = { username: 'drift', password: 'chart-password' };
  charts = await startChartServer(world.folder, login);
  openCharts = await startFaultProxy(new URL(charts.url).origin);
  openCharts.intercept = ({ headers }) => {
    headers.authorization = `Basic ${btoa(`drift:${login.password}`)}`;
    return false;
  };
  const registry = `${new URL(openCharts.url).host}/charts`;
  for (const [name, stringData] of Object.entries({
    http: { url: charts.url, ...login },
    oci: { url: registry, enableOCI: 'true', insecureOCIForceHttp: 'true' },
  }))
    await cluster.request('POST', '/api/v1/namespaces/argocd/secrets', {
      metadata: {
        name,
        labels: { 'argocd.argoproj.io/secret-type': 'repository' },
      },
      stringData: { name, type: 'helm', ...stringData },
    });
  await argo.configure({ 'kustomize.buildOptions': '--enable-helm' });

  const valuesInline = { a: 'inline' };
  const vendored = { name: 'vendored', valuesInline };
  const helmCharts = [
    {
      ...vendored,
      releaseName: 'override',
      valuesFile: 'file.yaml',
      additionalValuesFiles: ['more.yaml'],
    },
    {
      ...vendored,
      releaseName: 'merge',
      valuesMerge: 'merge',
      valuesInline: { a: 'inline', e: 'inline' },
    },
    {
      ...vendored,
      releaseName: 'replace',
      valuesMerge: 'replace',
      valuesFile: 'file.yaml',
    },
    {
      name: 'packaged',
      repo: `${openCharts.url}/charts`,
      version: '1.0.0',
      releaseName: 'pulled',
      valuesInline,
    },
    { name: 'random' },
  ];
  await repository.commit({
    ...FILES,
    'inflated/base/kustomization.yaml': JSON.stringify({ helmCharts }),
  });
  await charts.publish(
    join(repository.folder, 'packaged'),
    'packaged',
    '1.0.0',
  );
  await createOtherRepositories();
  for (const [name, [sourcesOf]] of Object.entries(CASES)) {
    const sources = sourcesOf();
    await argo.deploy(
      argo.application(
        name,
        sources.length > 1 ? { sources } : { source: sources[0] },
      ),
    );
  }

  const repositories = [
    { url: charts.url, ...login },
    { url: `${openCharts.url}/charts` },
    { url: `oci://${registry}`, plainHttp: true },
  ];
  portal = await startPortal(
    { ...world.config(), drift: { helm: { repositories } } },
    {
      entities: Object.keys(CASES).map(name =>
        component(name, { 'argocd/app-name': name }),
      ),
    },
  );
});

afterAll(async () => {
  await portal?.stop();
  await Promise.all([openCharts?.stop(), charts?.stop()]);
  await world?.stop();
});

it.each(Object.keys(CASES))('renders %s as Argo CD does', async name => {
  await world.argo.says(name, {
    sync: { status: 'Synced' },
    operationState: { phase: 'Succeeded' },
  });
  const { items } = JSON.parse(
    await world.cluster.request('GET', `/api/v1/namespaces/${name}/configmaps`),
  );
  expect(
    Object.fromEntries(
      items.map(({ metadata, data }) => [metadata.name, data]),
    ),
  ).toEqual(CASES[name][1]);

  const { status } = await world.argo.read(name);
  const random = name === 'inflated' ? [{ field: 'data.token' }] : [];
  await portal.until(name, {
    sync: 'Synced',
    findings: [],
    targets: [
      {
        objectCount: status.resources.length,
        notCompared: random,
        ignored: [],
      },
    ],
  });
});
