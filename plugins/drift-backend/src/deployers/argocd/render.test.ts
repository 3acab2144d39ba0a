import { startChartServer } from 'drift-testbed';
import { join } from 'node:path';
import { startPortal } from '../../__testUtils__/portal';
import {
  configMap,
  documents,
  startArgoWorld,
} from './__testUtils__/argoWorld';

jest.setTimeout(90_000);

let world;
let portal;
let charts;

beforeAll(async () => {
  world = await startArgoWorld();
  const login = { username: 'drift', password: 'chart-password' };
  charts = await startChartServer(world.folder, login);
  const repositories = [
    { url: charts.url, ...login },
    { url: charts.ociUrl, plainHttp: true, ...login },
  ];
  portal = await startPortal({
    ...world.config(),
    drift: { helm: { repositories } },
  });
});

afterAll(async () => {
  await portal?.stop();
  await charts?.stop();
  await world?.stop();
});

const TEMPLATE = `apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }} }
data:
{{- range $key, $value := .Values }}
  {{ $key }}: {{ toJson $value | quote }}
{{- end }}
`;

/** Deploys the expected objects, and gives the target once it has been compared with them. */
async function compared(name, spec, ...expected) {
  await world.sync(name, ...expected);
  await world.apply(world.application(name, spec));
  await portal.register(world.entity(name));
  const { targets, findings } = await portal.until(name, {
    targets: [{ checkedAt: expect.any(String) }],
  });
  await portal.unregister(name);
  return {
    problem: targets[0].problem,
    objectCount: targets[0].objectCount,
    findings,
  };
}

const asJson = values =>
  Object.fromEntries(
    Object.entries(values).map(([key, value]) => [key, JSON.stringify(value)]),
  );

it('layers Helm values as Argo CD does, across sources', async () => {
  await world.repository.commit({
    'chart/Chart.yaml': 'apiVersion: v2\nname: chart\nversion: 1.0.0',
    'chart/values.yaml': '{a: chart, b: chart, c: chart, d: chart, e: chart}',
    'chart/own.yaml': '{b: own, c: own, d: own, e: own}',
    'chart/motd.txt': 'one, two\n',
    'chart/templates/map.yaml': TEMPLATE,
    'environments/1.yaml': '{c: first}',
    'environments/2.yaml': '{c: second, d: second, e: second}',
  });
  const repoURL = world.repositoryUrl;
  const helm = {
    valueFiles: ['own.yaml', 'absent.yaml', '$values/environments/*.yaml'],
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
  };
  const data = asJson({
    a: 'chart',
    b: 'own',
    c: 'second',
    d: 'object',
    e: 'x,z=layers$',
    list: ['p', 'q'],
    count: 1,
    text: '1',
    motd: 'one, two\n',
  });
  expect(
    await compared(
      'layers',
      {
        sources: [
          { repoURL, path: 'chart', helm },
          { repoURL, ref: 'values' },
        ],
      },
      configMap('layers', data),
    ),
  ).toEqual({ objectCount: 1, findings: [] });
});

it('renders charts from HTTP and OCI repositories', async () => {
  await world.repository.commit({
    'packaged/Chart.yaml': 'apiVersion: v2\nname: packaged\nversion: 1.0.0',
    'packaged/inner.yaml': '{a: inner, b: inner}',
    'packaged/templates/map.yaml': TEMPLATE,
    'outer.yaml': '{b: outer}',
  });
  await charts.publish(
    join(world.repository.folder, 'packaged'),
    'packaged',
    '1.0.0',
  );
  const helm = {
    releaseName: 'named',
    valueFiles: ['inner.yaml', 'absent.yaml', '$git/outer.yaml'],
    ignoreMissingValueFiles: true,
    values: 'c: inline',
  };
  const expected = configMap(
    'named',
    asJson({ a: 'inner', b: 'outer', c: 'inline' }),
  );
  for (const [name, repoURL] of [
    ['http', charts.url],
    ['oci', charts.ociUrl.replace('oci://', '')],
  ]) {
    const sources = [
      { repoURL, chart: 'packaged', targetRevision: '1.0.0', helm },
      { repoURL: world.repositoryUrl, ref: 'git' },
    ];
    expect(await compared(name, { sources }, expected)).toEqual({
      objectCount: 1,
      findings: [],
    });
  }
});

it('applies Kustomize options and .argocd-source files', async () => {
  const deployment = (name, image, replicas, labels?) => ({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, labels },
    spec: {
      replicas,
      selector: { matchLabels: { app: 'a' } },
      template: {
        metadata: { labels: { app: 'a' } },
        spec: { containers: [{ name: 'app', image }] },
      },
    },
  });
  await world.repository.commit({
    'overlay/kustomization.yaml':
      'resources: [app.yaml]\nimages: [{name: app, newTag: old}]',
    'overlay/app.yaml': documents(deployment('app', 'app:1', 1)),
    'overlay/extra/kustomization.yaml':
      'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [map.yaml]',
    'overlay/extra/map.yaml': documents(configMap('map', { a: 'git' })),
    'overlay/.argocd-source.yaml':
      'kustomize: {namePrefix: all-, nameSuffix: -all}',
    'overlay/.argocd-source-overlay.yaml': 'kustomize: {nameSuffix: -own}',
  });
  const kustomize = {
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
  };
  const labels = { team: 'overlay' };
  expect(
    await compared(
      'overlay',
      { source: { kustomize } },
      deployment('all-app-own', 'registry:5000/app:2', 3, labels),
      configMap('all-map-own', { a: 'patched' }, labels),
    ),
  ).toEqual({ objectCount: 2, findings: [] });
});

it('reads the files that the directory options choose', async () => {
  const map = name => documents(configMap(name, { a: 'git' }));
  await world.repository.commit({
    'files/top.yaml': map('top'),
    'files/deep/er/inner.json': map('inner'),
    'files/deep/other.yml': map('other'),
    'files/drafts/draft.yaml': map('draft'),
    'files/marked.yaml': `# +argocd:skip-file-rendering\n${map('marked')}`,
    'flat/top.yaml': map('top'),
    'flat/deep/inner.yaml': map('inner'),
  });
  const [top, inner] = ['top', 'inner'].map(name =>
    configMap(name, { a: 'git' }),
  );
  const directory = {
    recurse: true,
    include: '{*.yaml,*.json}',
    exclude: 'drafts/*',
    jsonnet: {},
  };
  expect(
    await compared('files', { source: { directory } }, top, inner),
  ).toEqual({ objectCount: 2, findings: [] });
  expect(await compared('flat', {}, top)).toEqual({
    objectCount: 1,
    findings: [],
  });
});
