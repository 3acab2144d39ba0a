import { run } from 'drift-testbed';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { EVERYTHING_BY_NAME, startPortal } from '../../__testUtils__/portal';
import { SECRET_VALUE } from '../../__testUtils__/world';
import { inNamespace } from '../../__testUtils__/writing';
import { startArgoWorld } from '../../deployers/argocd/__testUtils__/argoWorld';
import * as flux from '../../deployers/flux/__testUtils__/flux';
import {
  adopt,
  changedLines,
  commitPatch,
  configMap,
  findingOf,
} from './__testUtils__/adopting';

jest.setTimeout(120_000);

// An edit that has no patch reaches users only in a pull request, which this Git host cannot open.
let mockEditedFiles;
jest.mock('./formatPatch', () => ({
  formatPatch(files, secrecy) {
    mockEditedFiles = files;
    return jest.requireActual('./formatPatch').formatPatch(files, secrecy);
  },
}));

const PASSWORD = 'env-password-canary';

const DEPLOYMENT = `# The shop front.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
spec:
  replicas: 2 # enough for now
  selector:
    matchLabels: {app: app}
  template:
    metadata:
      labels: {app: app}
    spec:
      containers:
        - name: app
          image: app:1.0
          args: [serve]
          env:
            - name: MODE
              value: fast
            - name: DB_PASSWORD
              value: ${PASSWORD}
`;

const secret = name =>
  `{apiVersion: v1, kind: Secret, metadata: {name: ${name}}, stringData: {word: ${SECRET_VALUE}}}\n`;

const CHART = {
  'chart/Chart.yaml': 'apiVersion: v2\nname: app\nversion: 1.0.0\n',
  'chart/values.yaml':
    'workers: 2\nreplicaCount: 2\nimage: {repository: app, tag: "1.0"}\nresources: {}\ntier: web\nextra: {enabled: true}\n',
  'chart/templates/app.yaml': `${DEPLOYMENT.replace(
    'replicas: 2',
    'replicas: {{ .Values.replicaCount }}',
  ).replace(
    'app:1.0',
    '{{ .Values.image.repository }}:{{ .Values.image.tag }}\n          resources: {{ toJson .Values.resources }}',
  )}---
${configMap('app', '{workers: "{{ .Values.workers }}", a: {{ .Values.tier }}, b: {{ .Values.tier }}, fixed: one }')}
{{- if .Values.extra.enabled }}
---
${configMap('extra', 'a: b')}
{{- end }}`,
};

const FILES = {
  ...CHART,
  'plain/k8s/app.yaml': DEPLOYMENT,
  'plain/k8s/all settings.yaml': [
    configMap('app', 'colour: red'),
    secret('app'),
    configMap('gone', 'a: b'),
    secret('gone'),
  ]
    .join('---\n')
    .replaceAll('\n', '\r\n'),
  'plain/k8s/list.json': `{"apiVersion":"v1","kind":"List","items":[{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"json"},"data":{"size":"small"}},{"apiVersion":"v1","kind":"Secret","metadata":{"name":"json"},"stringData":{"word":"${SECRET_VALUE}"}}]}`,
  'plain/k8s/dropped.yaml': configMap('dropped', 'a: b'),
  'base/kustomization.yaml': 'resources: [app.yaml]\n',
  'base/app.yaml': `${DEPLOYMENT}---\n${configMap('app', 'colour: red')}`,
  'overlay/k8s/kustomization.yaml': `# Production.
namePrefix: prod-
resources:
  - ../../base
images:
  - name: app
    newTag: "1.1" # pinned
patches:
  - path: replicas.yaml
`,
  'overlay/k8s/replicas.yaml':
    'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: app\nspec:\n  replicas: 3\n',
  'helm/prod.yaml': '# Production.\nimage:\n  tag: "1.1" # pinned\n',
  'shared/k8s/app.yaml': configMap('app', 'colour: red'),
  'argo/app.yaml': configMap('app', 'colour: red'),
  'argo-helm/prod.yaml': 'workers: 2\n',
  'flux/app.yaml': configMap('app', 'colour: red'),
  'flux-helm/prod.yaml': 'workers: 2\n',
};

let world;
let portal;
let entities;

/** Each commit renders every registered entity again. */
function following(...names) {
  beforeAll(async () => {
    await portal.register(
      ...entities.filter(({ metadata }) => names.includes(metadata.name)),
    );
    for (const name of names)
      await portal.until(name, { sync: 'Synced', findings: [] });
  });
  afterAll(() => Promise.all(names.map(name => portal.unregister(name))));
}

const kubectl = (name, line, input?) =>
  inNamespace(world, name).kubectl(line, input);

const patchJson = (name, object, ...operations) =>
  world.kubectl([
    ...['-n', name, 'patch', object, '--type=json'],
    ...['-p', JSON.stringify(operations)],
  ]);

const CONTAINER = '/spec/template/spec/containers/0';
const set = (path, value) => ({ op: 'add', path, value });

async function preview(name, what) {
  const finding = await findingOf(portal, name, what);
  const { body } = await adopt(portal, finding, { dryRun: true });
  expect(JSON.stringify(body)).not.toMatch(/canary/);
  return body;
}

const refused = (text, more = {}) => ({
  dryRun: true,
  verified: false,
  refusal: { message: expect.stringContaining(text) },
  ...more,
});

const unindented = lines => lines.map(line => line.replace(/^(.) +/, '$1'));

/** Commits the patch for a finding, waits for the finding to go, and gives the changed lines. */
async function adopted(name, what) {
  const body = await preview(name, what);
  expect(body).toMatchObject({ verified: true });
  const lines = await commitPatch(world.repository, body.patch);
  await portal.until(name, { sync: 'Synced', findings: [] });
  return unindented(lines);
}

/** Like `adopted`, for an edit whose patch would show a secret. */
async function adoptedWithoutPatch(name, what) {
  expect(await preview(name, what)).toMatchObject(refused('There is no patch'));
  await world.repository.commit(
    Object.fromEntries(
      mockEditedFiles.map(({ path, after }) => [path, after ?? null]),
    ),
  );
  await portal.until(name, { sync: 'Synced', findings: [] });
  return unindented(await changedLines(world.repository));
}

const lastChanged = () =>
  world.repository.git('show', '--format=', '--name-only');

beforeAll(async () => {
  world = await startArgoWorld();
  await flux.installFlux(world);
  await world.repository.commit(FILES);
  const cwd = world.repository.folder;
  const helm = (...args) =>
    run('helm', ['template', 'chart', ...args], { cwd });
  const build = path => run('kustomize', ['build', path], { cwd });
  const rendered = {
    overlay: await build('overlay/k8s'),
    base: await build('base'),
    helm: await helm('-f', 'helm/prod.yaml'),
    'argo-helm': await helm(),
    'flux-helm': await helm(),
    ...Object.fromEntries(
      ['shared', 'shared-2', 'argo', 'flux'].map(name => [
        name,
        configMap('app', 'colour: red'),
      ]),
    ),
  };
  await world.apply(...['plain', ...Object.keys(rendered)].map(flux.namespace));
  await kubectl('plain', `apply -f ${join(cwd, 'plain/k8s')}`);
  for (const [name, text] of Object.entries(rendered))
    await kubectl(name, 'apply -f -', text);
  await world.apply(
    world.application('argo'),
    world.application('argo-helm', {
      source: { path: 'chart', helm: { valueFiles: ['/argo-helm/prod.yaml'] } },
    }),
    flux.kustomization('flux'),
    flux.fluxObject('HelmRelease', 'flux-helm', {
      targetNamespace: 'flux-helm',
      chart: {
        spec: {
          chart: './chart',
          sourceRef: flux.SERVICES,
          valuesFiles: ['chart/values.yaml', 'flux-helm/prod.yaml'],
        },
      },
    }),
  );
  const withTargets = (name, ...targets) =>
    world.entity(name, {
      'backstage.io/managed-by-location': `url:${world.repositoryUrl}/src/branch/main/${name}/catalog-info.yaml`,
      'backstage.io/kubernetes-cluster': 'main',
      'drift/targets': JSON.stringify(
        targets.map(one => ({ name, namespace: name, path: './k8s', ...one })),
      ),
    });
  entities = [
    withTargets('plain', {}),
    withTargets('overlay', {}),
    withTargets('base', { path: '.' }),
    withTargets('helm', { path: '../chart', values: './prod.yaml' }),
    withTargets('shared', {}, { name: 'second', namespace: 'shared-2' }),
    ...['argo', 'argo-helm'].map(name => world.entity(name)),
    ...['flux', 'flux-helm'].map(name => flux.fluxEntity(name)),
  ];
  portal = await startPortal({
    ...world.config(),
    drift: { scopes: [EVERYTHING_BY_NAME] },
  });
});

afterAll(async () => {
  await portal?.stop();
  await world?.stop();
});

describe('plain manifests', () => {
  following('plain', 'shared');
  const change = (...operations) =>
    patchJson('plain', 'deployment/app', ...operations);

  it.each([
    [
      'replicas',
      set('/spec/replicas', 5),
      ['-replicas: 2 # enough for now', '+replicas: 5 # enough for now'],
    ],
    [
      '[name=DEBUG]',
      set(`${CONTAINER}/env/1`, { name: 'DEBUG', value: 'yes' }),
      ['+- name: DEBUG', '+value: "yes"'],
    ],
    [
      '[name=MODE]',
      { op: 'remove', path: `${CONTAINER}/env/0` },
      ['-- name: MODE', '-value: fast'],
    ],
  ])('adopts %s', async (what, operation, lines) => {
    await change(operation);
    expect((await adopted('plain', what)).sort()).toEqual([...lines].sort());
  });

  it('adopts a container that goes right after a password', async () => {
    await change(
      set('/spec/template/spec/containers/1', { name: 'proxy', image: 'p:1' }),
    );
    expect(await adoptedWithoutPatch('plain', '[name=proxy]')).toEqual([
      '+- name: proxy',
      '+image: p:1',
    ]);
  });

  it('edits beside a Secret, also within its line, without showing it', async () => {
    await patchJson('plain', 'configmap/app', set('/data/colour', 'blue'));
    await adopted('plain', 'colour');
    await patchJson('plain', 'configmap/json', set('/data/size', 'large'));
    await adoptedWithoutPatch('plain', 'size');
    for (const [file, from, to] of [
      ['plain/k8s/all settings.yaml', 'red', 'blue'],
      ['plain/k8s/list.json', 'small', 'large'],
    ])
      expect(readFileSync(join(world.repository.folder, file), 'utf8')).toBe(
        FILES[file].replace(from, to),
      );
  });

  it.each(['ConfigMap', 'Secret'])('removes a missing %s', async kind => {
    await kubectl('plain', `delete ${kind} gone`);
    const lines = await adoptedWithoutPatch('plain', 'missing');
    expect(lines.join()).toContain(`kind: ${kind}`);
    expect(lines.filter(line => line.startsWith('+'))).toEqual([]);
  });

  it('declares an extraneous object again, and deletes the file once it is missing', async () => {
    await world.repository.commit({ 'plain/k8s/dropped.yaml': null });
    expect(await adopted('plain', 'extraneous')).toContain('+name: dropped');
    await kubectl('plain', 'delete configmap dropped');
    await adopted('plain', 'missing');
    expect(await world.repository.git('ls-files')).not.toContain('dropped');
  });

  it('imports an unmanaged object without what the server added', async () => {
    await kubectl('plain', 'create service clusterip db --tcp=80:8080');
    const { patch } = await preview('plain', 'unmanaged');
    await adopted('plain', 'unmanaged');
    expect(patch.split('@@\n')[1].replace(/^\+/gm, '')).toBe(`apiVersion: v1
kind: Service
metadata:
  name: db
  labels:
    app: db
spec:
  ports:
    - name: 80-8080
      port: 80
      targetPort: 8080
  selector:
    app: db
`);
  });

  it.each([
    ['patch secret app -p {"stringData":{"word":"new-canary"}}', 'data.word'],
    ['set env deployment/app -c app DB_PASSWORD=new-canary', '.value'],
    ['create secret generic stray --from-literal=a=new-canary', 'unmanaged'],
  ])('offers nothing after %s', async (line, what) => {
    await kubectl('plain', line);
    const adoptRefusal = { message: expect.stringContaining('never writes') };
    await findingOf(portal, 'plain', what, { adoptRefusal });
    expect(await preview('plain', what)).toEqual(refused('never writes'));
  });

  it('refuses a password under a key that says so, or inside a file', async () => {
    for (const [key, value] of [
      ['MYSQL_PW', PASSWORD],
      ['settings', `pool=12\ndb.password=${PASSWORD}`],
    ]) {
      await patchJson('plain', 'configmap/app', set(`/data/${key}`, value));
      expect(await preview('plain', key)).toEqual(refused('never writes'));
    }
  });

  it("refuses a copy of a Secret's value, and an object that holds a password", async () => {
    await patchJson('plain', 'configmap/app', set('/data/copy', SECRET_VALUE));
    expect(await preview('plain', 'copy')).toEqual(refused('never writes'));
    await kubectl('plain', 'delete secret stray');
    const stray = DEPLOYMENT.replace('name: app', 'name: stray');
    await kubectl('plain', 'create -f -', stray.replace(PASSWORD, 'canary'));
    const resource = { kind: 'Deployment' };
    await findingOf(portal, 'plain', 'unmanaged', { resource });
    expect(await preview('plain', 'unmanaged')).toEqual(
      refused('never writes'),
    );
  });

  it('leaves a file that another environment reads too', async () => {
    await patchJson('shared', 'configmap/app', set('/data/colour', 'blue'));
    expect(await preview('shared', 'colour')).toEqual(
      refused('also change the target second', {
        patch: configMap('app', 'colour: blue'),
      }),
    );
  });
});

describe('Kustomize', () => {
  following('overlay', 'base');
  it.each([
    [
      'image',
      set(`${CONTAINER}/image`, 'app:1.2'),
      ['-newTag: "1.1" # pinned', '+newTag: "1.2" # pinned'],
    ],
    ['replicas', set('/spec/replicas', 5), ['-replicas: 3', '+replicas: 5']],
    [
      '[name=DEBUG]',
      set(`${CONTAINER}/env/-`, { name: 'DEBUG', value: 'on' }),
      expect.arrayContaining(['+- name: DEBUG', '+value: "on"']),
    ],
    [
      '[name=MODE]',
      { op: 'remove', path: `${CONTAINER}/env/0` },
      expect.arrayContaining([expect.stringMatching(/delete|remove/)]),
    ],
  ])('adopts %s in the overlay', async (what, operation, lines) => {
    await patchJson('overlay', 'deployment/prod-app', operation);
    expect(await adopted('overlay', what)).toEqual(lines);
    expect(await lastChanged()).toMatch(/^overlay\/k8s\/\w+\.yaml$/);
  });

  it('adds a patch, drops an object of the base, and lists an import', async () => {
    await patchJson('overlay', 'configmap/prod-app', set('/data/colour', 'b'));
    expect(await adopted('overlay', 'colour')).toContain('+colour: b');
    await kubectl('overlay', 'delete configmap prod-app');
    expect(await adopted('overlay', 'missing')).toContain('+$patch: delete');
    expect(await lastChanged()).toBe('overlay/k8s/kustomization.yaml');
    await kubectl('overlay', 'create configmap prod-new --from-literal=a=b');
    expect(await adopted('overlay', 'unmanaged')).toEqual(
      expect.arrayContaining(['+name: new', '+- configmap-new.yaml']),
    );
  });

  it('does not edit a target that is the base of another', async () => {
    await patchJson('base', 'configmap/app', set('/data/colour', 'blue'));
    expect(await preview('base', 'colour')).toEqual(
      refused('base of overlay/k8s', {
        patch: configMap('app', 'colour: blue'),
      }),
    );
  });
});

describe('Helm', () => {
  following('helm');
  it.each([
    ['replicas', set('/spec/replicas', 5), ['+replicaCount: 5']],
    [
      'image',
      set(`${CONTAINER}/image`, 'app:1.20'),
      ['-tag: "1.1" # pinned', '+tag: "1.20" # pinned'],
    ],
    [
      'memory',
      set(`${CONTAINER}/resources`, { limits: { memory: '1Gi' } }),
      ['+resources:', '+limits:', '+memory: 1Gi'],
    ],
  ])('adopts %s in the values file', async (what, operation, lines) => {
    await patchJson('helm', 'deployment/app', operation);
    expect(await adopted('helm', what)).toEqual(lines);
    expect(await lastChanged()).toBe('helm/prod.yaml');
  });

  it('turns off a missing object', async () => {
    await kubectl('helm', 'delete configmap extra');
    expect(await adopted('helm', 'missing')).toEqual([
      '+extra:',
      '+enabled: false',
    ]);
  });

  it.each([
    ['a', 'would also change ConfigMap helm/app'],
    ['fixed', 'no single edit'],
  ])('explains why no one value yields data.%s', async (key, reason) => {
    await patchJson('helm', 'configmap/app', set(`/data/${key}`, 'two'));
    expect(await preview('helm', `data.${key}`)).toEqual(
      refused(reason, { patch: configMap('app', `${key}: two`) }),
    );
  });
});

describe('Argo CD and Flux', () => {
  following('argo', 'flux', 'argo-helm', 'flux-helm');

  it.each([
    ['argo', 'colour', 'blue', ['-colour: red', '+colour: blue']],
    ['flux', 'colour', 'blue', ['-colour: red', '+colour: blue']],
    ['argo-helm', 'workers', '4', ['-workers: 2', '+workers: 4']],
    ['flux-helm', 'workers', '4', ['-workers: 2', '+workers: 4']],
  ])('edits the files of %s', async (name, key, value, lines) => {
    await patchJson(name, 'configmap/app', set(`/data/${key}`, value));
    expect(await adopted(name, key)).toEqual(lines);
  });
});
