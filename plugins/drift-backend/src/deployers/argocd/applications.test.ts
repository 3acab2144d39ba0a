import { ArgoApi } from 'backstage-plugin-drift-engine';
import {
  GitRepository,
  startFaultProxy,
  startGitServer,
  waitFor,
} from 'drift-testbed';
import { join } from 'node:path';
import {
  argoObject,
  configMap,
  documents,
  startArgoWorld,
} from '../../__testUtils__/argoCd';
import { EVERYTHING, component, startPortal } from '../../__testUtils__/portal';
import { SECRET_VALUE, manifests } from '../../__testUtils__/world';
import {
  WRITES,
  allowWrites,
  entityRoute,
  inNamespace,
} from '../../__testUtils__/writing';

jest.setTimeout(180_000);

const LEAK = 'leaked-by-argo-canary';
const TRACKING_LABEL = 'mycompany.com/appname';
const SETTINGS = {
  url: 'https://argo.example.com',
  'application.instanceLabelKey': TRACKING_LABEL,
  'application.resourceTrackingMethod': 'annotation+label',
  'kustomize.buildOptions': '--load-restrictor LoadRestrictionsNone',
  'resource.customizations.ignoreDifferences.apps_Deployment':
    'managedFieldsManagers: [tuner]',
  'resource.customizations.health.LimitRange': `error("${LEAK}")`,
  'resource.exclusions': '- kinds: [ServiceAccount]',
};

/** A kind for which Argo CD has a health check built in. */
const SCALED_OBJECTS = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'scaledobjects.keda.sh' },
  spec: {
    group: 'keda.sh',
    scope: 'Namespaced',
    names: { kind: 'ScaledObject', plural: 'scaledobjects' },
    versions: [
      {
        name: 'v1alpha1',
        served: true,
        storage: true,
        schema: {
          openAPIV3Schema: {
            type: 'object',
            'x-kubernetes-preserve-unknown-fields': true,
          },
        },
      },
    ],
  },
};

let world;
let argo;
/** It has no API. */
let portal;
let withApi;
/** In front of Argo CD's API. */
let proxy;
/** A Git host that goes down once Argo CD has read it. */
let distant;
/** The repository of `$values`. */
let values;
let firstCommit;

const location = name => `url:https://example.com/${name}.yaml`;
const entity = (name, annotations = { 'argocd/app-name': name }) =>
  component(name, annotations);
const object = (kind, name, more = {}) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name },
  ...more,
});
const annotated = (name, annotations) => ({
  ...configMap(name, { a: 'git' }),
  metadata: { name, annotations },
});
const owned = (name, id) =>
  configMap(name, { a: 'git' }, id && { 'backstage.io/kubernetes-id': id });
const names = ({ findings }) =>
  findings.map(finding => `${finding.type} ${finding.resource.name}`).sort();
const unknown = text => ({
  sync: 'Unknown',
  targets: [{ problem: { message: expect.stringContaining(text) } }],
});
const renderedByArgoCd = why => ({
  settings: expect.arrayContaining([
    { name: 'Rendered by', value: expect.stringContaining(why) },
  ]),
});
const isDeployed = name =>
  argo.says(name, {
    sync: { status: 'Synced' },
    operationState: { phase: 'Succeeded' },
  });
const sync = name =>
  argo.patch(name, {
    operation: { sync: {} },
    status: { operationState: null },
  });
const ask = async (on, name, route, body = {}) =>
  on.call('developer', 'POST', `${entityRoute(name)}/${route}`, {
    target: (await on.status(name)).targets[0].name,
    ...body,
  });

const registered = [];
function register(on, ...entities) {
  registered.push(...entities.map(({ metadata }) => [on, metadata.name]));
  return on.register(...entities);
}

const FILES = {
  'web/app.yaml': manifests('web'),
  'both/app.yaml': manifests('both'),
  'plugged/app.txt': manifests('plugged'),
  'scripted/app.txt': documents(
    object('LimitRange', 'limits', {
      spec: { limits: [{ type: 'Pod', max: { cpu: '1' } }] },
    }),
    configMap('scripted', { a: 'git' }),
  ),
  'jsonnet/a.jsonnet': documents(configMap('jsonnet', { a: 'git' })),
  'shop/all.yaml': documents(owned('old-till', 'till')),
  'mall/all.yaml': documents(
    configMap('till', {}, { tier: 'till' }),
    configMap('common', {}),
  ),
  'scaling/a.yaml': documents({
    ...object('ScaledObject', 'a', { spec: {} }),
    apiVersion: 'keda.sh/v1alpha1',
  }),
  'odd/a.yaml': documents(configMap('a', {})),
  'broken/a.yaml': `apiVersion: v1\nmetadata: {}\nkind: [${LEAK}`,
  // Drift passes over what is marked as local. Argo CD deploys it.
  'disputed/all.yaml': documents(
    configMap('agreed', { a: 'git' }),
    annotated('local', { 'config.kubernetes.io/local-config': 'true' }),
  ),
  'released/a.yaml': documents(configMap('first', { a: 'git' })),
  'reloader/all.yaml': documents(
    annotated('reloader', {
      'meta.helm.sh/release-name': 'reloader',
      'meta.helm.sh/release-namespace': 'reloader',
    }),
  ),
  'excluding/kustomization.yaml': 'resources: [all.yaml]',
  'excluding/all.yaml': documents(
    configMap('a', { a: 'b' }),
    object('ServiceAccount', 'a'),
  ),
  'chart/Chart.yaml': 'apiVersion: v2\nname: chart\nversion: 1.0.0',
  'chart/values.yaml': '{a: chart, b: chart}',
  'chart/templates/map.yaml':
    '{apiVersion: v1, kind: ConfigMap, metadata: {name: {{ .Release.Name }} }, data: {a: {{ .Values.a }}, b: {{ .Values.b }} }}',
};

beforeAll(async () => {
  world = await startArgoWorld({
    plugin: {
      discover: { fileName: 'app.txt' },
      generate: { command: ['cat', 'app.txt'] },
    },
  });
  ({ argo } = world);
  await allowWrites(world);
  await argo.configure(SETTINGS);
  await world.cluster.kubectl(
    ['create', '-f', '-'],
    JSON.stringify(SCALED_OBJECTS),
  );
  firstCommit = await world.repository.commit(FILES);
  values = await GitRepository.create(join(world.folder, 'acme/values.git'));
  await values.commit({ 'wrapped.yaml': 'a: first' });
  distant = await startGitServer(world.folder);
  proxy = await startFaultProxy(argo.url);

  const chart = helm => argo.sourceOf('chart', { helm });
  const deployed = {
    web: {
      ignoreDifferences: [
        { kind: 'ConfigMap', name: 'web', jsonPointers: ['/data/colour'] },
        {
          group: 'apps',
          kind: '*',
          jqPathExpressions: [
            '.spec.template.spec.containers[].env[]? | select(.name | test("^TRA"))',
          ],
        },
        { kind: 'Service', jsonPointers: ['/spec'] },
      ],
    },
    wrapped: {
      sources: [
        chart({ valueFiles: ['$values/wrapped.yaml'] }),
        {
          repoURL: `${world.git.url}/acme/values.git`,
          targetRevision: 'main',
          ref: 'values',
        },
      ],
    },
    overridden: {
      source: chart({ parameters: [{ name: 'b', value: 'applied' }] }),
    },
    distant: {
      source: argo.sourceOf('odd', {
        repoURL: `${distant.url}/acme/services.git`,
      }),
    },
  };
  for (const name of 'both plugged scripted jsonnet shop disputed released reloader excluding scaling'.split(
    ' ',
  ))
    deployed[name] = {};
  for (const [name, spec] of Object.entries(deployed))
    await argo.deploy(argo.application(name, spec));

  const only = (name, limits?) => ({
    ...EVERYTHING,
    locations: [location(name)],
    ...limits,
  });
  const write = { namespaces: ['*'], deployers: true };
  portal = await startPortal({
    ...world.config(),
    drift: {
      writes: WRITES,
      argocd: { destinations: [{ name: 'production', cluster: 'main' }] },
      scopes: [
        only('org', { write, refs: ['main', '1.*'] }),
        only('other-namespace', { namespaces: ['other'] }),
        only('other-repository', { repositories: ['https://example.com/x'] }),
      ],
    },
  });
  const { data } = await inNamespace(world, 'argocd').read(
    'secret/argocd-initial-admin-secret',
  );
  withApi = await startPortal({
    ...world.config(),
    argocd: {
      username: 'admin',
      password: atob(data.password),
      appLocatorMethods: [
        { type: 'config', instances: [{ name: 'hub', url: proxy.url }] },
      ],
    },
    drift: {
      writes: WRITES,
      scopes: [
        only('org', {
          write,
          repositories: [world.repositoryUrl, `${distant.url}/acme/services`],
        }),
      ],
    },
  });
});

afterEach(async () => {
  proxy.intercept = undefined;
  for (const [on, name] of registered.splice(0)) await on.unregister(name);
});

afterAll(async () => {
  await Promise.all([portal?.stop(), withApi?.stop()]);
  await Promise.all([proxy?.stop(), distant?.stop()]);
  await world?.stop();
});

it('sees an addition that Argo CD calls Synced, and honours its ignore rules', async () => {
  await isDeployed('web');
  const revision = await world.repository.commit({});
  await argo.patch('web', {
    spec: { syncPolicy: { automated: { selfHeal: true } } },
  });
  await register(portal, entity('web'));
  await portal.until('web', {
    sync: 'Synced',
    targets: [
      {
        name: 'web@main',
        sourceType: 'argocd',
        revision,
        deployedRevision: firstCommit,
        objectCount: 3,
        deployer: {
          sync: 'Synced',
          health: 'Progressing',
          url: 'https://argo.example.com/applications/argocd/web',
          settings: expect.arrayContaining([
            { name: 'Self-heal', value: 'on' },
            { name: 'Prune', value: 'off' },
          ]),
          ignoreRules: [
            { broad: false },
            { broad: false },
            { broad: true },
            { description: expect.stringContaining('argocd-cm') },
          ],
        },
      },
    ],
  });

  const { kubectl } = inNamespace(world, 'web');
  await world.setData('web', { colour: 'blue' });
  await kubectl(
    'patch deploy/web --field-manager=tuner -p {"spec":{"replicas":5}}',
  );
  await kubectl('set env deploy/web TRACE=1 DEBUG=1');
  await argo.refresh('web');
  await argo.says('web', { sync: { status: 'Synced', revision } });
  const { targets } = await portal.until('web', {
    findings: [{ type: 'added', field: expect.stringContaining('DEBUG') }],
    targets: [{ deployer: { sync: 'Synced' } }],
  });
  expect(
    targets[0].ignored.filter(({ reason }) =>
      reason.startsWith('Argo CD ignores'),
    ),
  ).toHaveLength(3);
});

it("takes a chart's own meta.helm.sh annotations for no second owner", async () => {
  await isDeployed('reloader');
  await register(portal, entity('reloader'));
  await portal.until('reloader', {
    sync: 'Synced',
    targets: [{ conflicts: [] }],
  });

  await inNamespace(world, 'reloader').kubectl(
    'annotate configmap reloader --overwrite --field-manager=helm meta.helm.sh/release-name=rival',
  );
  await portal.until('reloader', {
    targets: [
      {
        conflicts: [
          { owners: [expect.any(String), 'Helm (release reloader/rival)'] },
        ],
      },
    ],
  });
});

describe('with values in a second repository', () => {
  const data = async () =>
    (await inNamespace(world, 'wrapped').read('configmap/wrapped')).data;

  it('names a commit to either, reverts to what each deployed, and sees the release', async () => {
    await isDeployed('wrapped');
    const deployedRevision = await values.git('rev-parse', 'HEAD');
    const toValues = await values.commit(
      { 'wrapped.yaml': 'a: second' },
      'Change a',
    );
    await values.commit({});
    const toChart = await world.repository.commit({
      'chart/values.yaml': '{a: chart, b: newer}',
    });
    await register(portal, entity('wrapped'));
    await portal.until('wrapped', {
      findings: [
        {
          field: 'data.a',
          cause: 'git-change',
          commit: { id: toValues, author: 'developer', subject: 'Change a' },
        },
        { field: 'data.b', cause: 'git-change', commit: { id: toChart } },
      ],
      targets: [
        {
          revisions: [{ revision: toChart }, { ref: 'main', deployedRevision }],
        },
      ],
    });

    await world.setData('wrapped', { a: 'hotfix', b: 'hotfix' });
    await portal.until('wrapped', {
      findings: Array(2).fill({ cause: 'live-edit' }),
    });
    expect((await ask(portal, 'wrapped', 'revert')).body.skipped).toEqual([]);
    expect(await data()).toEqual({ a: 'first', b: 'chart' });

    await argo.refresh('wrapped');
    await argo.says('wrapped', {
      sync: { revisions: [toChart, await values.git('rev-parse', 'HEAD')] },
    });
    await sync('wrapped');
    await portal.until('wrapped', { sync: 'Synced' });
    await isDeployed('wrapped');
    const id = await values.commit({ 'wrapped.yaml': 'a: third' });
    await portal.until('wrapped', {
      findings: [{ cause: 'git-change', commit: { id } }],
    });
    await argo.refresh('wrapped');
    await argo.says('wrapped', { sync: { revisions: [toChart, id] } });
    await sync('wrapped');
    await portal.until('wrapped', { sync: 'Synced' });
    expect((await portal.journal('wrapped'))[0]).toMatchObject({
      resolution: 'deployed',
    });
  });

  it('shows a parameter that was patched into one of the sources, also under a parent', async () => {
    await isDeployed('wrapped');
    const { spec } = await argo.read('wrapped');
    await world.repository.commit({
      'parent/app.yaml': documents(argo.application('wrapped', spec)),
    });
    await argo.create(
      argo.application('parent', {
        destination: { ...spec.destination, namespace: 'argocd' },
      }),
    );
    const value = [{ name: 'a', value: 'patched' }];
    await argo.patch('wrapped', [
      { op: 'add', path: '/spec/sources/0/helm/parameters', value },
    ]);
    await argo.says('wrapped', { sync: { status: 'OutOfSync' } });
    await sync('wrapped');
    await isDeployed('wrapped');
    await register(portal, entity('parent'));
    await portal.until('parent', { targets: [{ objectCount: 1 }] });
    await register(portal, entity('wrapped'));
    await portal.until('wrapped', {
      findings: [
        { override: true, field: 'spec.sources[0].helm.parameters[name=a]' },
      ],
    });
  });
});

it('shows a parameter that was set on the Application, also after its sync', async () => {
  await isDeployed('overridden');
  await argo.refresh('overridden');
  await sync('overridden');
  for (const on of [portal, withApi]) {
    await register(on, entity('overridden'));
    await on.until('overridden', { sync: 'Synced' });
  }
  const { spec } = await argo.read('overridden');
  /** As `argocd app set` does. */
  const set = async (...more) => {
    const parameters = [...spec.source.helm.parameters, ...more];
    const { ok } = await fetch(
      `${argo.url}/api/v1/applications/overridden/spec?validate=false`,
      {
        method: 'PUT',
        headers: { 'Content-Type': 'application/json' },
        body: JSON.stringify({
          ...spec,
          source: { ...spec.source, helm: { parameters } },
        }),
      },
    );
    expect(ok).toBe(true);
  };

  await set(
    { name: 'a', value: 'hotfix' },
    { name: 'db.password', value: 'set-canary' },
  );
  await argo.says('overridden', { sync: { status: 'OutOfSync' } });
  await sync('overridden');
  await isDeployed('overridden');
  const override = {
    override: true,
    cause: 'live-edit',
    manager: 'argocd-server',
    resource: { kind: 'Application' },
  };
  for (const on of [portal, withApi]) {
    const status = await on.until('overridden', {
      sync: 'OutOfSync',
      findings: [
        {
          ...override,
          field: 'spec.source.helm.parameters[name=a]',
          live: { value: 'hotfix' },
          revertRefusal: {
            message: expect.stringContaining('Remove it there'),
          },
          adoptRefusal: { message: expect.stringContaining('Remove it there') },
        },
        { ...override, masked: true },
      ],
    });
    expect(
      JSON.stringify([status, await on.journal('overridden')]),
    ).not.toMatch(/canary|Git has changed|healed/);
  }
  expect(
    (await ask(portal, 'overridden', 'sync', { dryRun: true })).body,
  ).toMatchObject({
    changes: [],
    remaining: [override, override],
  });

  await set();
  await argo.says('overridden', { sync: { status: 'OutOfSync' } });
  await sync('overridden');
  await portal.until('overridden', { sync: 'Synced' });
});

describe("against Argo CD's list of objects", () => {
  it('is Unknown where the renders disagree, or takes the render of the API', async () => {
    await isDeployed('disputed');
    await argo.refresh('disputed');
    for (const on of [portal, withApi]) await register(on, entity('disputed'));
    const cause = 'only Argo CD has ConfigMap local';
    await portal.until('disputed', unknown(cause));
    await withApi.until('disputed', {
      sync: 'Synced',
      targets: [{ objectCount: 2, deployer: renderedByArgoCd(cause) }],
    });

    // A commit that Argo CD has not seen settles nothing.
    const revision = await world.repository.commit({});
    await register(portal, entity('reloader'));
    await portal.until('reloader', { targets: [{ revision }] });
    await portal.until('disputed', unknown(cause));
    await world.repository.commit({
      'disputed/all.yaml': documents(configMap('agreed', { a: 'git' })),
    });
    await argo.refresh('disputed');
    await portal.until('disputed', { findings: [{ type: 'extraneous' }] });
  });

  it('stays known while a release or a new path is on its way', async () => {
    await isDeployed('released');
    await register(portal, entity('released'));
    await portal.until('released', { sync: 'Synced' });
    const revision = await world.repository.commit({
      'released/a.yaml': documents(configMap('second', { a: 'git' })),
    });
    await portal.until('released', { sync: 'OutOfSync', findingCount: 2 });
    await argo.refresh('released');
    await argo.says('released', { sync: { revision } });
    await sync('released');
    await portal.until('released', { findings: [{ type: 'extraneous' }] });
    await argo.patch('released', { spec: { source: { path: 'odd' } } });
    await portal.until('released', { sync: 'OutOfSync', findingCount: 3 });
  });
});

it('splits a shared Application by label, and loses no object', async () => {
  await isDeployed('shop');
  await world.repository.commit({
    'shop/all.yaml': documents(
      owned('cart', 'cart'),
      owned('till', 'till'),
      owned('common', undefined),
    ),
  });
  await argo.refresh('shop');
  const everything = [
    'extraneous old-till',
    'missing cart',
    'missing common',
    'missing till',
  ];

  await register(
    portal,
    entity('cart', {
      'argocd/app-name': 'shop',
      'backstage.io/kubernetes-id': 'cart',
    }),
  );
  expect(names(await portal.until('cart', { sync: 'OutOfSync' }))).toEqual(
    everything,
  );

  await register(
    portal,
    entity('till', {
      'argocd/app-name': 'shop',
      'backstage.io/kubernetes-label-selector':
        'backstage.io/kubernetes-id in (till, x)',
    }),
  );
  expect(names(await portal.until('till', { sync: 'OutOfSync' }))).toEqual([
    'extraneous old-till',
    'missing till',
  ]);
  expect(names(await portal.until('cart', { findingCount: 2 }))).toEqual([
    'missing cart',
    'missing common',
  ]);

  await portal.unregister('till');
  expect(names(await portal.until('cart', { findingCount: 4 }))).toEqual(
    everything,
  );
});

it('gives no share to an entity that the scopes refuse', async () => {
  await world.cluster.createNamespace('mall');
  await argo.create(argo.application('mall'));
  const sharing = (name, selector, from = name) =>
    entity(name, {
      'argocd/app-name': 'mall',
      'backstage.io/kubernetes-label-selector': selector,
      'backstage.io/managed-by-location': location(from),
    });
  await register(portal, sharing('mall', 'tier=mall', 'org'));
  await portal.until('mall', { findingCount: 2 });

  const refused = ['no-scope', 'other-namespace', 'other-repository'];
  await register(portal, ...refused.map(name => sharing(name, 'tier=till')));
  for (const name of refused)
    await portal.until(name, { targets: [{ problem: { type: 'scope' } }] });
  const [stranger, elsewhere, foreign] = await Promise.all(
    refused.map(async name => (await portal.status(name)).targets[0]),
  );
  expect(elsewhere.source).toMatchObject({ path: 'mall' });
  expect([stranger.source, foreign.source]).toEqual([undefined, undefined]);
  for (const name of refused) {
    const shown = [await portal.status(name), await portal.journal(name)];
    expect(shown).toMatchObject([{ findings: [] }, []]);
    expect(JSON.stringify(shown)).not.toMatch(
      /Healthy|revision|deployer|common/i,
    );
  }
  const { suggestedConfig, ...problem } = stranger.problem;
  expect(suggestedConfig).toContain(world.repositoryUrl);
  expect(JSON.stringify({ ...stranger, problem })).not.toContain(world.git.url);
  const revision = await world.repository.commit({});
  await portal.until('mall', { findingCount: 2, targets: [{ revision }] });
  expect(JSON.stringify(await portal.journal('mall'))).not.toContain(
    'finding.resolved',
  );
});

it('finds Applications by selector and project, and maps their destinations', async () => {
  const { cluster, mainCluster } = world;
  await cluster.request('POST', '/api/v1/namespaces/argocd/secrets', {
    metadata: {
      name: 'production',
      labels: { 'argocd.argoproj.io/secret-type': 'cluster' },
    },
    stringData: {
      name: 'production',
      server: cluster.url,
      namespaces: 'a,b',
      config: JSON.stringify({
        bearerToken: mainCluster.serviceAccountToken,
        tlsClientConfig: { caData: mainCluster.caData },
      }),
    },
  });
  await argo.create(
    argoObject(
      'AppProject',
      'fleet',
      (await argo.read('default', 'appprojects')).spec,
    ),
  );
  for (const [name, destination, project = 'fleet'] of [
    ['a', { name: 'production' }],
    ['b', { server: `${cluster.url}/` }],
    ['c', { name: 'elsewhere' }],
    ['d', { name: 'production' }, 'default'],
  ]) {
    const app = argo.application(name, {
      project,
      source: argo.sourceOf('odd'),
      destination: { namespace: name, ...destination },
    });
    await argo.create({
      ...app,
      metadata: { ...app.metadata, labels: { team: 'fleet' } },
    });
  }
  await register(
    portal,
    entity('fleet', {
      'argocd/app-selector': 'team=fleet',
      'argocd/project-name': 'fleet',
      'argocd/app-namespace': 'argocd',
    }),
  );
  await portal.until('fleet', {
    findingCount: 2,
    targets: [
      { name: 'a@main', cluster: 'main' },
      { name: 'b@main', cluster: 'main' },
      {
        name: 'c@main',
        sync: 'Unknown',
        problem: {
          message: expect.stringContaining('drift.argocd.destinations'),
        },
      },
    ],
  });
});

it('is Unknown for what it cannot do, and names it', async () => {
  const odd = more => ({ source: argo.sourceOf('odd', more) });
  const cases = {
    named: [odd({ plugin: { name: 'test' } }), 'spec.source.plugin'],
    future: [
      odd({ directory: { recurse: true, future: 'x' } }),
      'spec.source.directory.future is not supported',
    ],
    range: [odd({ targetRevision: '1.*' }), 'has no tag in "1.*"'],
    escape: [odd({ path: '../odd' }), 'leads out of the repository'],
    jq: [
      {
        ...odd(),
        ignoreDifferences: [{ kind: 'ConfigMap', jqPathExpressions: ['.a['] }],
      },
      '.a[ is not valid jq',
    ],
  };
  for (const [name, [spec]] of Object.entries(cases))
    await argo.create(argo.application(name, spec));
  await register(
    portal,
    ...[...Object.keys(cases), 'plugged', 'absent'].map(name => entity(name)),
    entity('twice', { 'argocd/app-name': 'a', 'argocd/app-selector': 'b' }),
  );
  for (const [name, [, message]] of Object.entries({
    ...cases,
    plugged: [{}, 'plugin that Argo CD chose'],
    absent: [{}, 'No Argo CD Application matches absent'],
    twice: [{}, 'not both'],
  }))
    await portal.until(name, unknown(message));
});

describe('under a bare *', () => {
  const stopsAt = (name, type) =>
    portal.until(name, { findings: [], targets: [{ problem: { type } }] });

  it('takes no word of an Application that a team wrote in its own namespace', async () => {
    const stranger = await startGitServer(world.folder);
    await world.cluster.createNamespace('team', {
      'drift/owner': 'storefront',
    });
    await world.cluster.createNamespace('victim');
    // Argo CD does not serve that namespace, so the team writes the status too.
    const status = {
      controllerNamespace: 'team',
      resources: [
        {
          version: 'v1',
          kind: 'ConfigMap',
          name: 'a',
          namespace: 'victim',
          status: 'Synced',
        },
      ],
    };
    for (const [name, more] of [
      ['victim'],
      ['team', { repoURL: `${stranger.url}/internal.git` }],
    ]) {
      await world.cluster.request(
        'POST',
        '/apis/argoproj.io/v1alpha1/namespaces/team/applications',
        {
          ...argo.application(name, { source: argo.sourceOf('odd', more) }),
          metadata: { name },
          status,
        },
      );
      await register(portal, entity(name));
    }
    await stopsAt('victim', 'claim');
    await stopsAt('team', 'scope').finally(stranger.stop);
    expect(stranger.requests).toEqual([]);
  });

  it("confirms an Application's target, and neither a second team nor the entity's own path", async () => {
    await world.cluster.createNamespace('odd');
    await argo.create(argo.application('odd'));
    await register(portal, entity('odd'));
    await portal.until('odd', { findings: [{ type: 'missing' }] });

    await register(
      portal,
      component('rival', { 'argocd/app-name': 'odd' }, 'billing'),
    );
    await stopsAt('rival', 'claim');

    const guess = {
      name: 'guess',
      repository: world.repositoryUrl,
      ref: 'main',
      path: 'mall',
      namespace: 'odd',
    };
    await portal.register(
      component('odd', { 'drift/targets': JSON.stringify([guess]) }),
    );
    await portal.until('odd', {
      targets: [{ name: 'guess', problem: { type: 'claim' } }],
    });
  });
});

describe('with the API', () => {
  const isRequestFor =
    end =>
    ({ url }) =>
      url.split('?')[0].endsWith(end);
  const refuse = (end, status, times = Infinity) => {
    let left = times;
    proxy.intercept = (request, response) =>
      isRequestFor(end)(request) &&
      left-- > 0 &&
      Boolean(
        response.writeHead(status).end(JSON.stringify({ message: LEAK })),
      );
  };

  it("still has commits, Adopt and a Secret's values where Drift can render", async () => {
    await isDeployed('both');
    await register(withApi, entity('both'));
    await withApi.until('both', {
      sync: 'Synced',
      targets: [{ name: 'both@hub', notCompared: [] }],
    });

    const { kubectl, read } = inNamespace(world, 'both');
    await kubectl(
      'patch secret both -p {"stringData":{"password":"edit-canary"}}',
    );
    await withApi.until('both', { findings: [{ field: 'data.password' }] });
    expect((await ask(withApi, 'both', 'revert')).body.skipped).toEqual([]);
    expect(atob((await read('secret/both')).data.password)).toBe(SECRET_VALUE);

    await world.setData('both', { colour: 'blue' });
    const { findings } = await withApi.until('both', {
      findings: [{ field: 'data.colour' }],
    });
    const { body } = await withApi.call(
      'developer',
      'POST',
      `findings/${findings[0].id}/adopt`,
      { dryRun: true },
    );
    expect(body).toMatchObject({ verified: true });

    const id = await world.repository.commit({
      'both/app.yaml': manifests('both', 'app:2.0').replace('red', 'blue'),
    });
    await withApi.until('both', {
      findings: [{ cause: 'git-change', commit: { id } }],
    });
  });

  it('learns the settings that bear on a render, for a portal that may not read argocd-cm', async () => {
    const config = await new ArgoApi({
      name: 'hub',
      url: argo.url,
    }).readConfig();
    expect(Object.keys(config)).toHaveLength(3);
    expect(SETTINGS).toMatchObject(config);
  });

  it.each([
    ['jsonnet', 'Jsonnet'],
    ['distant', 'cannot open a repository'],
    ['scripted', 'plugin'],
  ])("takes Argo CD's render of %s", async (name, why) => {
    await isDeployed(name);
    distant.available = false;
    if (name === 'scripted')
      await argo.says(name, { conditions: [{ type: 'ComparisonError' }] });
    await register(withApi, entity(name));
    const { targets } = await withApi.until(name, { sync: 'Synced' });
    expect(targets[0].deployer).toMatchObject(renderedByArgoCd(why));
  });

  it("judges health by Argo CD's verdict, and by the checks in argocd-cm", async () => {
    await Promise.all(['scaling', 'scripted'].map(name => isDeployed(name)));
    await register(withApi, entity('scaling'), entity('scripted'));
    await withApi.until('scaling', {
      health: 'Progressing',
      culprit: { message: 'Creating HorizontalPodAutoscaler Object' },
    });
    await withApi.until('scripted', {
      health: 'Unknown',
      culprit: {
        message: expect.stringContaining('argocd-cm for LimitRange failed'),
      },
    });
  });

  it("takes a plugin's output without the tracking id, and shows no Secret's value", async () => {
    await isDeployed('plugged');
    const { kubectl } = inNamespace(world, 'plugged');
    await kubectl('annotate configmap plugged argocd.argoproj.io/tracking-id-');
    await register(
      withApi,
      entity('plugged', {
        'argocd/app-name': 'plugged',
        'argocd/instance-name': 'hub',
      }),
    );
    await withApi.until('plugged', {
      sync: 'Synced',
      targets: [
        {
          name: 'plugged@hub',
          cluster: 'main',
          objectCount: 3,
          notCompared: [{ field: 'data.password' }],
          deployer: { url: `${proxy.url}/applications/argocd/plugged` },
        },
      ],
    });
    await waitFor(async () =>
      expect((await withApi.status('plugged')).targets[0].revision).toBe(
        (await argo.read('plugged')).status.sync.revision,
      ),
    );

    // The session ends, and the next request must start another.
    const sessions = () =>
      proxy.requests.filter(line => line.endsWith('/session')).length;
    const before = sessions();
    refuse('/managed-resources', 401, 1);
    await waitFor(() => expect(sessions()).toBe(before + 1));
    await world.setData('plugged', { colour: 'blue' });
    const drifted = await withApi.until('plugged', {
      findings: [{ field: 'data.colour' }],
    });
    refuse('/managed-resources', 500);
    const failed = await withApi.until('plugged', unknown('answered 500'));
    expect(sessions()).toBe(before + 1);
    expect(
      JSON.stringify([
        drifted,
        failed,
        withApi.logs,
        await withApi.journal('plugged'),
      ]),
    ).not.toMatch(/canary/);
  });

  it('journals a sync or its refusal, and does not call one failed that runs out of time', async () => {
    await register(withApi, entity('plugged'));
    await withApi.until('plugged', { sync: 'OutOfSync' });
    const writes = async () =>
      (await withApi.journal('plugged')).filter(({ write }) => write);
    const { body: preview } = await ask(withApi, 'plugged', 'sync', {
      dryRun: true,
    });
    expect(preview).toMatchObject({ changes: [{ field: 'data.colour' }] });
    expect(proxy.requests.join()).not.toMatch(/POST [^,]+\/sync/);

    refuse('/sync', 400);
    const refused = await ask(withApi, 'plugged', 'sync');
    expect(refused.body.error.message).toContain('answered 400');

    const timeout = AbortSignal.timeout.bind(AbortSignal);
    const clock = new AbortController();
    const spy = jest
      .spyOn(AbortSignal, 'timeout')
      .mockImplementation(ms => AbortSignal.any([timeout(ms), clock.signal]));
    proxy.intercept = request => {
      if (!isRequestFor('/sync')(request)) return false;
      spy.mockRestore();
      clock.abort(new DOMException('', 'TimeoutError'));
      return true;
    };
    expect(await ask(withApi, 'plugged', 'sync')).toMatchObject({
      status: 502,
      body: {
        error: {
          message: expect.stringMatching(/TimeoutError.*may have begun/),
        },
      },
    });
    const actor = 'user:default/developer';
    expect(await writes()).toMatchObject([{ type: 'write.failed', actor }]);

    proxy.intercept = undefined;
    await withApi.until('plugged', { sync: 'OutOfSync' });
    expect(
      (await ask(withApi, 'plugged', 'sync', { previewId: preview.previewId }))
        .status,
    ).toBe(200);
    await withApi.until('plugged', { sync: 'Synced' });
    await argo.says('plugged', {
      operationState: { operation: { sync: { revision: preview.revision } } },
    });
    expect(await writes()).toMatchObject([
      { type: 'write.synced', actor },
      { type: 'write.failed' },
    ]);
    expect(JSON.stringify([refused, await writes()])).not.toContain(LEAK);
  });

  it('is Unknown for a failed render, a repository out of scope and an unknown instance', async () => {
    await argo.create(argo.application('broken'));
    await register(
      withApi,
      entity('broken'),
      entity('wrapped'),
      entity('lost', {
        'argocd/app-name': 'web',
        'argocd/instance-name': 'nowhere',
      }),
    );
    expect(
      JSON.stringify(await withApi.until('broken', unknown('ComparisonError'))),
    ).not.toContain(LEAK);
    await withApi.until(
      'wrapped',
      unknown('No scope lets this entity read repository'),
    );
    await withApi.until('lost', unknown('no instance named nowhere'));
  });
});

// It comes last, as it leaves argocd-cm changed.
it('honours the tracking label, exclusions and inclusions of argocd-cm', async () => {
  const notCompared = key => ({
    sync: 'Synced',
    targets: [
      {
        notCompared: [
          {
            resource: { kind: 'ServiceAccount' },
            reason: expect.stringContaining(key),
          },
        ],
      },
    ],
  });
  await isDeployed('excluding');
  const { metadata } = await inNamespace(world, 'excluding').read(
    'configmap/a',
  );
  expect(metadata.labels).toEqual({ [TRACKING_LABEL]: 'excluding' });
  await argo.configure({
    'resource.exclusions': `
- {apiGroups: ['*'], kinds: [ServiceAccount], clusters: ['https://*.svc']}
- {kinds: [ConfigMap], clusters: ['https://elsewhere']}`,
  });
  await register(portal, entity('excluding'));
  await portal.until('excluding', notCompared('resource.exclusions'));

  await argo.configure({
    'resource.exclusions': null,
    'resource.inclusions': '- kinds: [ConfigMap]',
  });
  await portal.until('excluding', notCompared('resource.inclusions'));

  await argo.configure({
    'kustomize.buildOptions': '--enable-managedby-label',
  });
  await portal.until('excluding', unknown('--enable-managedby-label'));
});
