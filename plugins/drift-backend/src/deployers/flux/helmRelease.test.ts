import { run, startChartServer } from 'drift-testbed';
import { join } from 'node:path';
import { startPortal } from '../../__testUtils__/portal';
import { SECRET_VALUE, startWorld } from '../../__testUtils__/world';
import { CHART, deployed, release } from './__testUtils__/chart';
import {
  READY,
  SERVICES,
  apply,
  configMap,
  fluxEntity,
  fluxObject,
  installFlux,
  namespace,
  secret,
  unknownBecause,
} from './__testUtils__/flux';

jest.setTimeout(120_000);

let world;
let charts;
let portal;

/** The same API server, under another address. */
const remote = () => ({
  ...world.mainCluster,
  name: 'remote',
  url: world.cluster.url.replace('127.0.0.1', 'localhost'),
  skipTLSVerify: true,
});

beforeAll(async () => {
  world = await startWorld();
  await world.repository.commit(CHART);
  await installFlux(world);
  const login = { username: 'drift', password: 'chart-password' };
  charts = await startChartServer(world.folder, login);
  await charts.publish(join(world.repository.folder, 'chart'), 'app', '1.0.0');
  const repositories = [
    { url: charts.url, ...login },
    { url: charts.ociUrl, plainHttp: true, ...login },
  ];
  portal = await startPortal({
    ...world.config(remote()),
    drift: { helm: { repositories } },
  });
});
afterAll(async () => {
  await portal?.stop();
  await charts?.stop();
  await world?.stop();
});

it('labels an upgrade run by hand', async () => {
  const helm = (...args) =>
    run(
      'helm',
      [
        'upgrade',
        '--install',
        'shop-web',
        join(world.repository.folder, 'chart'),
        '--namespace=shop',
        '--skip-crds',
        ...args,
      ],
      { env: { KUBECONFIG: world.cluster.kubeconfig, HOME: world.folder } },
    );
  await apply(
    world,
    namespace('shop'),
    release(
      'web',
      {
        releaseName: undefined,
        targetNamespace: 'shop',
        storageNamespace: 'shop',
        install: {},
        values: { data: { size: 'large' } },
      },
      READY,
    ),
  );
  await helm('--set=data.size=large');
  await portal.register(fluxEntity('web'));
  await portal.until('web', {
    sync: 'Synced',
    findings: [],
    targets: [
      {
        notCompared: [
          {
            resource: { name: 'widgets.example.com' },
            reason: expect.stringContaining('upgrade.crds is Skip'),
          },
        ],
        deployer: {
          sync: 'Ready',
          settings: expect.arrayContaining([
            { name: 'Drift detection', value: 'disabled' },
          ]),
        },
      },
    ],
  });
  await helm('--set=data.size=huge');
  const { findings } = await portal.until('web', {
    findings: [
      {
        cause: 'live-edit',
        detail: 'helm upgrade run by hand: release shop-web, revision 2',
      },
    ],
  });
  expect(findings[0]).toMatchObject({ desired: 'large', live: 'huge' });
});

/** Installs as helm-controller does, and gives the status that it would write. */
async function install(name, chart, ...args) {
  await apply(world, namespace(name));
  await run(
    'helm',
    [
      'install',
      name,
      join(world.repository.folder, chart),
      `--namespace=${name}`,
      '--skip-crds',
      ...args,
    ],
    { env: { KUBECONFIG: world.cluster.kubeconfig, HOME: world.folder } },
  );
  const history = [
    {
      name,
      namespace: name,
      version: 1,
      status: 'deployed',
      chartVersion: '1.0.0',
    },
  ];
  const entries = [
    {
      id: '_widgets.example.com_apiextensions.k8s.io_CustomResourceDefinition',
      v: 'v1',
    },
  ];
  return { ...READY, history, inventory: { entries } };
}

it("compares a chart that only Flux can fetch with Flux's release, and says when that will not do", async () => {
  const status = await install('bucket', 'chart', '--set=data.size=large');
  const spec = size => ({
    storageNamespace: 'bucket',
    chart: {
      spec: { chart: 'app', sourceRef: { kind: 'Bucket', name: 'charts' } },
    },
    values: { data: { size } },
  });
  await apply(world, release('bucket', spec('large'), status));
  await portal.register(fluxEntity('bucket'));
  await portal.until('bucket', {
    sync: 'Synced',
    targets: [{ objectCount: 1, revision: '1.0.0' }],
  });
  await world.setData('bucket', { size: 'hotfix' });
  await portal.until('bucket', {
    findings: [{ desired: 'large', live: 'hotfix' }],
  });

  await apply(world, release('bucket', spec('huge'), status));
  await portal.until('bucket', unknownBecause('a source of kind Bucket'));
});

it("takes Flux's release over its own render, until Git moves on", async () => {
  const template = colour => `apiVersion: v1
kind: ConfigMap
metadata: {name: stored}
data:
  colour: ${colour}
  sees: {{ .Capabilities.APIVersions.Has "flowcontrol.apiserver.k8s.io/v1beta1" | quote }}
`;
  await world.repository.commit({
    'stored/Chart.yaml': CHART['chart/Chart.yaml'],
    'stored/templates/settings.yaml': template('red'),
  });
  const spec = {
    storageNamespace: 'stored',
    chart: { spec: { chart: './stored', sourceRef: SERVICES } },
  };
  await apply(world, release('stored', spec));
  const status = await install('stored', 'stored');
  await portal.register(fluxEntity('stored'));
  // `helm template` adds APIs that the cluster lacks.
  await portal.until('stored', { findings: [{ field: 'data.sees' }] });
  await apply(world, release('stored', spec, status));
  await portal.until('stored', { sync: 'Synced' });

  await world.repository.commit({
    'stored/templates/settings.yaml': template('blue'),
  });
  await portal.until('stored', {
    findings: expect.arrayContaining([
      expect.objectContaining({ desired: 'blue', cause: 'git-change' }),
    ]),
  });
});

it('renders a targetPath over inline values as an integer, and a stamped version without its v', async () => {
  await world.repository.commit({
    'limits/Chart.yaml': 'apiVersion: v2\nname: app\nversion: v1.0.0\n',
    'limits/templates/settings.yaml': CHART[
      'chart/templates/settings.yaml'
    ].replace(
      '{{ toJson .Values.data }}',
      '{bytes: "{{ .Values.data.bytes }}"}',
    ),
  });
  const chartVersion = '1.0.0+0123456789ab';
  const spec = {
    chart: { spec: { chart: './limits', sourceRef: SERVICES } },
    values: { data: { bytes: 1 } },
    valuesFrom: [
      {
        kind: 'ConfigMap',
        name: 'limits',
        valuesKey: 'bytes',
        targetPath: 'data.bytes',
      },
    ],
  };
  await apply(
    world,
    namespace('limits'),
    configMap('limits', { bytes: '10485760' }),
    deployed('limits', { bytes: '10485760' }, chartVersion),
    release('limits', spec, {
      history: [{ status: 'deployed', chartVersion }],
    }),
  );
  await portal.register(fluxEntity('limits'));
  await portal.until('limits', { sync: 'Synced' });
});

it('follows a kubeConfig to a cluster that the portal knows, and to no other', async () => {
  const kubeconfig = server =>
    secret('remote', {
      value: JSON.stringify({
        clusters: [{ name: 'c', cluster: { server } }],
        contexts: [{ name: 'x', context: { cluster: 'c' } }],
        'current-context': 'x',
      }),
    });
  await apply(
    world,
    namespace('remote'),
    kubeconfig(`${remote().url}/`),
    deployed('remote', { colour: 'red', size: 'small' }),
    release('remote', { kubeConfig: { secretRef: { name: 'remote' } } }),
  );
  await portal.register(fluxEntity('remote'));
  await portal.until('remote', {
    sync: 'Synced',
    targets: [
      { cluster: 'remote', deployer: { resource: { cluster: 'main' } } },
    ],
  });
  await apply(world, kubeconfig('https://unknown.example.com'));
  await portal.until('remote', unknownBecause("none of the portal's clusters"));
});

it('merges values, post-renders, honours ignore rules and shows nothing from a Secret', async () => {
  const spec = (...more) => ({
    valuesFrom: [
      { kind: 'ConfigMap', name: 'layered' },
      {
        kind: 'Secret',
        name: 'layered',
        valuesKey: 'password',
        targetPath: 'data.db\\.password',
      },
      {
        kind: 'Secret',
        name: 'layered',
        valuesKey: 'user',
        targetPath: 'data.user',
      },
      { kind: 'Secret', name: 'absent', optional: true },
      ...more,
    ],
    values: { data: { size: 'inline' } },
    postRenderers: [
      {
        kustomize: {
          patches: [
            {
              target: { kind: 'ConfigMap' },
              patch: '- {op: add, path: /data/patched, value: done}',
            },
          ],
        },
      },
    ],
    commonMetadata: { labels: { team: 'shop' } },
    driftDetection: { mode: 'warn', ignore: [{ paths: ['/data/colour'] }] },
  });
  const data = {
    colour: 'edited',
    size: 'inline',
    tier: 'gold',
    'db.password': SECRET_VALUE,
    user: 'layered',
    patched: 'done',
  };
  await apply(
    world,
    namespace('layered'),
    configMap('layered', { 'values.yaml': 'data: {size: lower, tier: gold}' }),
    secret('layered', { password: SECRET_VALUE, user: 'layered' }),
    deployed('layered', data, '1.0.0', { labels: { team: 'shop' } }),
    release('layered', spec()),
  );
  await portal.register(fluxEntity('layered'));
  const shown = [
    await portal.until('layered', {
      sync: 'Synced',
      targets: [{ notCompared: [], ignored: [{ field: 'data.colour' }] }],
    }),
  ];
  await world.setData('layered', { 'db.password': 'other' });
  shown.push(await portal.until('layered', { findings: [{ masked: true }] }));

  const passwordAt = targetPath =>
    spec({
      kind: 'Secret',
      name: 'layered',
      valuesKey: 'password',
      targetPath,
    });
  await apply(world, release('layered', passwordAt('name')));
  shown.push(
    await portal.until('layered', {
      targets: [{ notCompared: [{ resource: { name: '***' } }] }],
    }),
  );
  await apply(world, release('layered', passwordAt('refuse')));
  shown.push(
    await portal.until(
      'layered',
      unknownBecause('Helm cannot render app/templates/settings.yaml'),
    ),
  );
  expect(JSON.stringify([shown, portal.logs]).toLowerCase()).not.toContain(
    SECRET_VALUE,
  );
});

it('reads charts from HTTP and OCI repositories, and through chartRef', async () => {
  const from = name => ({
    chart: 'app',
    version: '1.x',
    sourceRef: { kind: 'HelmRepository', name },
  });
  const stamped = '1.0.0+0123456789ab';
  const defaults = { colour: 'red', size: 'small' };
  await apply(
    world,
    ...['http', 'oci', 'by-chart', 'by-oci'].map(namespace),
    fluxObject('HelmRepository', 'charts', { url: charts.url }),
    fluxObject('HelmRepository', 'registry', {
      url: charts.ociUrl,
      type: 'oci',
    }),
    fluxObject('HelmChart', 'production', {
      ...from('charts'),
      valuesFiles: ['production.yaml', 'absent.yaml'],
      ignoreMissingValuesFiles: true,
    }),
    fluxObject(
      'OCIRepository',
      'app',
      { url: `${charts.ociUrl}/app`, ref: { semver: '1.x' } },
      { artifact: { revision: '1.0.0@sha256:0123456789ab' } },
    ),
    release('http', { chart: { spec: from('charts') } }),
    deployed('http', defaults),
    release('oci', {
      chart: { spec: { ...from('registry'), version: '1.0.0' } },
    }),
    deployed('oci', defaults),
    release('by-chart', {
      chartRef: { kind: 'HelmChart', name: 'production' },
    }),
    deployed('by-chart', { colour: 'green' }),
    release(
      'by-oci',
      { chartRef: { kind: 'OCIRepository', name: 'app' } },
      { history: [{ status: 'deployed', chartVersion: stamped }] },
    ),
    deployed('by-oci', defaults, stamped),
  );
  await portal.register(
    ...['http', 'oci', 'by-chart', 'by-oci'].map(name => fluxEntity(name)),
  );
  for (const name of ['http', 'oci', 'by-chart'])
    await portal.until(name, {
      sync: 'Synced',
      targets: [{ revision: '1.0.0', objectCount: 1 }],
    });
  const { targets } = await portal.until('by-oci', { sync: 'Synced' });
  expect(targets).toMatchObject([
    { revision: stamped, deployedRevision: stamped },
  ]);

  await apply(world, release('http', { upgrade: { preserveValues: true } }));
  await portal.until(
    'http',
    unknownBecause('spec.upgrade.preserveValues is not supported'),
  );
});
