import { parseYamlMap } from 'backstage-plugin-drift-engine';
import { run, startChartServer } from 'drift-testbed';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { commitPatch, configMap } from './__testUtils__/adopting';
import {
  chartWith,
  manifestsIn,
  overlayIn,
  startLocalTargets,
  treeOf,
} from './__testUtils__/localTarget';
import {
  CHART,
  CONTAINER,
  DEPLOYMENT,
  PASSWORD,
  serverChart,
  set,
  wrapperChart,
} from './__testUtils__/sources';

jest.setTimeout(120_000);

const SECRET_VALUE = 'secret-value-canary';

const secret = name =>
  `{apiVersion: v1, kind: Secret, metadata: {name: ${name}}, stringData: {word: ${SECRET_VALUE}}}\n`;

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
};

const refused = (text, sketch?) => ({
  refusal: expect.stringContaining(text),
  sketch,
});

let targets;
let target;

beforeAll(async () => void (targets = await startLocalTargets()));
afterAll(() => targets?.stop());

const deploying = (name, render) =>
  beforeAll(
    async () => void (target = await targets.deploy(name, FILES, render)),
  );

describe('plain manifests', () => {
  deploying('plain', manifestsIn('plain/k8s'));
  const change = (...operations) =>
    target.patch('deployment/app', ...operations);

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
    expect((await target.adopted(what)).sort()).toEqual([...lines].sort());
  });

  it('adopts a container that goes right after a password', async () => {
    await change(
      set('/spec/template/spec/containers/1', { name: 'proxy', image: 'p:1' }),
    );
    expect(await target.adoptedWithoutPatch('[name=proxy]')).toEqual([
      '+- name: proxy',
      '+image: p:1',
    ]);
  });

  it('edits beside a Secret, also within its line, without showing it', async () => {
    await target.patch('configmap/app', set('/data/colour', 'blue'));
    await target.adopted('colour');
    await target.patch('configmap/json', set('/data/size', 'large'));
    await target.adoptedWithoutPatch('size');
    for (const [file, from, to] of [
      ['plain/k8s/all settings.yaml', 'red', 'blue'],
      ['plain/k8s/list.json', 'small', 'large'],
    ])
      expect(readFileSync(join(target.repository.folder, file), 'utf8')).toBe(
        FILES[file].replace(from, to),
      );
  });

  it.each(['ConfigMap', 'Secret'])('removes a missing %s', async kind => {
    await target.kubectl(`delete ${kind} gone`);
    const lines = await target.adoptedWithoutPatch('missing');
    expect(lines.join()).toContain(`kind: ${kind}`);
    expect(lines.filter(line => line.startsWith('+'))).toEqual([]);
  });

  it('declares an extraneous object again, and deletes the file once it is missing', async () => {
    await target.repository.commit({ 'plain/k8s/dropped.yaml': null });
    expect(await target.adopted('extraneous')).toContain('+name: dropped');
    await target.kubectl('delete configmap dropped');
    await target.adopted('missing');
    expect(await target.repository.git('ls-files')).not.toContain('dropped');
  });

  it('imports an unmanaged object without what the server added', async () => {
    await target.kubectl('create service clusterip db --tcp=80:8080');
    const { patch } = await target.preview('unmanaged');
    await target.adopted('unmanaged');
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
    await target.kubectl(line);
    expect(await target.preview(what)).toEqual(refused('never writes'));
  });

  it('refuses a password under a key that says so, or inside a file', async () => {
    for (const [key, value] of [
      ['MYSQL_PW', PASSWORD],
      ['settings', `pool=12\ndb.password=${PASSWORD}`],
    ]) {
      await target.patch('configmap/app', set(`/data/${key}`, value));
      expect(await target.preview(key)).toEqual(refused('never writes'));
    }
  });

  it("refuses a copy of a Secret's value, and an object that holds a password", async () => {
    await target.patch('configmap/app', set('/data/copy', SECRET_VALUE));
    expect(await target.preview('copy')).toEqual(refused('never writes'));
    await target.kubectl('delete secret stray');
    const stray = DEPLOYMENT.replace('name: app', 'name: stray');
    await target.kubectl('create -f -', stray.replace(PASSWORD, 'canary'));
    expect(await target.preview('unmanaged')).toEqual(refused('never writes'));
  });

  it('takes the other fields of the object along, but for secret ones', async () => {
    await change(set('/spec/replicas', 6), set(`${CONTAINER}/image`, 'app:2'));
    const { patch, findings } = await target.preview('replicas');
    expect(findings.map(({ path }) => path.at(-1))).toEqual([
      'replicas',
      'image',
    ]);
    expect(await commitPatch(target.repository, patch)).toHaveLength(4);
  });
});

describe('Kustomize', () => {
  deploying('overlay', overlayIn('overlay/k8s'));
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
    await target.patch('deployment/prod-app', operation);
    expect(await target.adopted(what)).toEqual(lines);
    expect(await target.lastChanged()).toMatch(/^overlay\/k8s\/\w+\.yaml$/);
  });

  it('adds a patch, drops an object of the base, and lists an import', async () => {
    await target.patch('configmap/prod-app', set('/data/colour', 'b'));
    expect(await target.adopted('colour')).toContain('+colour: b');
    await target.kubectl('delete configmap prod-app');
    expect(await target.adopted('missing')).toContain('+$patch: delete');
    expect(await target.lastChanged()).toBe('overlay/k8s/kustomization.yaml');
    await target.kubectl('create configmap prod-new --from-literal=a=b');
    expect(await target.adopted('unmanaged')).toEqual(
      expect.arrayContaining(['+name: new', '+- configmap-new.yaml']),
    );
  });

  it('does not edit a target that is the base of another', async () => {
    const base = await targets.deploy('base', FILES, overlayIn('base'));
    await base.patch('configmap/app', set('/data/colour', 'blue'));
    expect(await base.preview('colour')).toEqual(
      refused('base of overlay/k8s', configMap('app', 'colour: blue')),
    );
  });
});

describe('Helm', () => {
  deploying('helm', chartWith('chart', 'helm/prod.yaml'));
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
    await target.patch('deployment/app', operation);
    expect(await target.adopted(what)).toEqual(lines);
    expect(await target.lastChanged()).toBe('helm/prod.yaml');
  });

  it('turns off a missing object', async () => {
    await target.kubectl('delete configmap extra');
    expect(await target.adopted('missing')).toEqual([
      '+extra:',
      '+enabled: false',
    ]);
  });

  it.each([
    ['a', 'would also change ConfigMap helm/app'],
    ['fixed', 'no single edit'],
  ])('explains why no one value yields data.%s', async (key, reason) => {
    await target.patch('configmap/app', set(`/data/${key}`, 'two'));
    expect(await target.preview(`data.${key}`)).toEqual(
      refused(reason, configMap('app', `${key}: two`)),
    );
  });
});

describe('a values file for a chart from elsewhere', () => {
  const VALUES = { 'values.yaml': '# Production.\n' };
  const ARGS = ['--log-level=info', '--log-format=text'];
  const withArgs = (...args) => set(`${CONTAINER}/args`, args);
  let server;
  let charts;

  beforeAll(async () => {
    charts = join(targets.folder, 'charts');
    server = await startChartServer(targets.folder, { password: PASSWORD });
    const files = {
      ...serverChart('server'),
      ...serverChart('folder/charts/server'),
      'folder/Chart.yaml': wrapperChart({}),
      'folder/values.yaml': 'server: {extraArgs: [--secure]}\n',
      'archive/Chart.yaml': wrapperChart({}),
      'link/Chart.yaml': wrapperChart({}),
      'link/charts/_keep': '',
      'aliases/Chart.yaml': wrapperChart(
        { alias: 'first', repository: 'file://../server' },
        { alias: 'second', repository: 'file://../server' },
      ),
      'aliases/values.yaml': 'global: {logFormat: text}\n',
      'pulled/Chart.yaml': wrapperChart({ repository: server.url }),
    };
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(charts, path)), { recursive: true });
      writeFileSync(join(charts, path), text);
    }
    symlinkSync('../../server', join(charts, 'link/charts/server'));
    await run('helm', ['package', 'server', '-d', 'archive/charts'], {
      cwd: charts,
    });
    await server.publish(join(charts, 'server'), 'server', '1.0.0');
  });
  afterAll(() => server?.stop());

  const deploy = (name, path?) =>
    targets.deploy(
      name,
      VALUES,
      chartWith(
        path
          ? { tree: treeOf(charts), path }
          : { repository: server.url, name: 'server', version: '1.0.0' },
        'values.yaml',
        {
          chartAccess: async () => ({ password: PASSWORD, username: 'drift' }),
        },
      ),
    );
  const valuesOf = ({ repository }) =>
    parseYamlMap(
      readFileSync(join(repository.folder, 'values.yaml'), 'utf8'),
      '',
    );

  it('takes all of a hotfix in one edit', async () => {
    const wrapped = await deploy('hotfix', 'folder');
    await wrapped.patch(
      'deployment/server',
      set('/spec/replicas', 4),
      set(`${CONTAINER}/image`, 'registry.example.com/server:3.10'),
      set(`${CONTAINER}/env`, [{ name: 'TRACE', value: '1' }]),
      set(`${CONTAINER}/resources`, { limits: { memory: '1Gi', cpu: '2' } }),
      withArgs(
        '--log-level=debug',
        ARGS[1],
        '--cache-size',
        '64',
        '--secure',
        '--slow',
      ),
    );
    await wrapped.adopted('image');
    expect(valuesOf(wrapped)).toEqual({
      server: {
        replicaCount: 4,
        image: { tag: '3.10' },
        extraEnvVars: [{ name: 'TRACE', value: '1' }],
        resources: { limits: { memory: '1Gi', cpu: '2' } },
        logLevel: 'debug',
        cacheSize: '64',
        extraArgs: ['--secure', '--slow'],
      },
    });
  });

  it.each(['archive', 'link', 'pulled'])(
    'reads the defaults of the subchart in %s',
    async path => {
      const wrapped = await deploy(path, path);
      await wrapped.patch(
        'deployment/server',
        withArgs('--log-level=warn', ARGS[1]),
      );
      expect(await wrapped.adopted('args')).toEqual([
        '+server:',
        '+logLevel: warn',
      ]);
    },
  );

  it('edits a downloaded chart, and leaves the field that it has no value for', async () => {
    const downloaded = await deploy('downloaded');
    await downloaded.patch(
      'deployment/server',
      set(`${CONTAINER}/image`, 'mirror.example.com/fixed/server:3.2'),
      set('/spec/minReadySeconds', 9),
    );
    await commitPatch(
      downloaded.repository,
      (await downloaded.preview('image')).patch,
    );
    expect(valuesOf(downloaded)).toEqual({
      image: {
        registry: 'mirror.example.com',
        repository: 'fixed/server',
        tag: '3.2',
      },
    });
    expect(await downloaded.findings()).toMatchObject([
      { field: 'spec.minReadySeconds' },
    ]);
  });

  it('tells aliases apart, and sets a global once all that it reaches agree', async () => {
    const aliases = await deploy('aliases', 'aliases');
    await aliases.patch('deployment/second', set('/spec/replicas', 3));
    expect(await aliases.adopted('replicas')).toEqual([
      '+second:',
      '+replicaCount: 3',
    ]);
    const json = withArgs(ARGS[0], '--log-format=json');
    await aliases.patch('deployment/first', json);
    expect((await aliases.preview('args')).refusal).toContain(
      'also change Deployment aliases/second',
    );
    await aliases.patch('deployment/second', json);
    expect(await aliases.adopted('args')).toEqual([
      '+global:',
      '+logFormat: json',
    ]);
  });
});
