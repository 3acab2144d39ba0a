import { createBackend } from '@backstage/backend-defaults';
import {
  createBackendModule,
  createServiceFactory,
} from '@backstage/backend-plugin-api';
import { mockServices } from '@backstage/backend-test-utils';
import authPlugin from '@backstage/plugin-auth-backend';
import {
  authProvidersExtensionPoint,
  createProxyAuthProviderFactory,
  createProxyAuthenticator,
} from '@backstage/plugin-auth-node';
import catalogPlugin from '@backstage/plugin-catalog-backend';
import { catalogProcessingExtensionPoint } from '@backstage/plugin-catalog-node';
import permissionPlugin from '@backstage/plugin-permission-backend';
import { policyExtensionPoint } from '@backstage/plugin-permission-node/alpha';
import { signalsServiceRef } from '@backstage/plugin-signals-node';
import { freePorts, waitFor } from 'drift-testbed';
import limitConcurrency from 'p-limit';
import driftPlugin from '..';

const entity = (kind, name, spec, annotations = {}) => ({
  apiVersion: 'backstage.io/v1alpha1',
  kind,
  metadata: {
    name,
    annotations: {
      'backstage.io/managed-by-location': 'url:https://example.com/org.yaml',
      'backstage.io/managed-by-origin-location':
        'url:https://example.com/org.yaml',
      ...annotations,
    },
  },
  spec,
});

const ORGANIZATION = [
  entity('Group', 'storefront', { type: 'team', children: ['checkout'] }),
  ...['checkout', 'billing', 'platform', 'sre', 'audit'].map(name =>
    entity('Group', name, { type: 'team', children: [] }),
  ),
  ...Object.entries({
    developer: 'storefront',
    'team-lead': 'storefront',
    'sub-team-member': 'checkout',
    outsider: 'billing',
    'platform-admin': 'platform',
    'on-call': 'sre',
    'sre-lead': 'sre',
    auditor: 'audit',
  }).map(([name, group]) => entity('User', name, { memberOf: [group] })),
];

export const component = (name, annotations, owner = 'storefront') =>
  entity(
    'Component',
    name,
    { type: 'service', lifecycle: 'production', owner },
    annotations,
  );

export const user = (name, ...memberOf) => entity('User', name, { memberOf });

export const EVERYTHING = {
  locations: ['*'],
  repositories: ['*'],
  clusters: ['*'],
  namespaces: ['*'],
};

/** Names every namespace, for tests in which no claim should stand in the way. */
export const EVERYTHING_BY_NAME = {
  ...EVERYTHING,
  namespaces: [...'abcdefghijklmnopqrstuvwxyz'].map(letter => `${letter}*`),
  clusterScoped: true,
};
const allowAll = () => ({ result: 'ALLOW' });

const SERVICE_TOKEN = 'service-token-for-tests';

const signInByHeader = createProxyAuthProviderFactory({
  authenticator: createProxyAuthenticator({
    initialize: () => undefined,
    defaultProfileTransform: async () => ({ profile: {} }),
    authenticate: async ({ req }) => ({ result: req.header('x-user') }),
  }),
  signInResolver: ({ result }, context) =>
    context.signInWithCatalogUser({ entityRef: { name: result } }),
});

/** A real backend with the auth, catalog and permission plugins. Signals and the log are recorded. */
export async function startPortal(
  config,
  { entities = [], features = [] } = {},
) {
  const registered = new Map(
    [...ORGANIZATION, ...entities].map(item => [
      `${item.kind} ${item.metadata.name}`,
      item,
    ]),
  );
  const signals = [];
  const logs = [];
  let catalog;
  let policy = allowAll;

  const log = (...args) => logs.push(JSON.stringify(args));
  const logger = {
    error: log,
    warn: log,
    info: log,
    debug: log,
    child: () => logger,
  };
  const sendAll = () =>
    catalog.applyMutation({
      type: 'full',
      entities: [...registered.values()].map(item => ({
        entity: item,
      })),
    });
  // In turns, so that an older list cannot land after a newer one.
  const inTurn = limitConcurrency(1);
  const publish = () => inTurn(sendAll);
  const module = (pluginId, point, init) =>
    createBackendModule({
      pluginId,
      moduleId: 'test',
      register: env =>
        env.registerInit({
          deps: { point },
          init: async deps => init(deps.point),
        }),
    });

  const [port] = await freePorts(0);
  const baseUrl = `http://127.0.0.1:${port}`;
  const data = {
    ...config,
    app: { baseUrl },
    // A credential, so that Drift keeps no key in the home folder.
    auth: {
      providers: { test: { clientSecret: 'a-client-secret-for-tests' } },
    },
    backend: {
      baseUrl,
      listen: { host: '127.0.0.1', port },
      auth: {
        externalAccess: [
          {
            type: 'static',
            options: { token: SERVICE_TOKEN, subject: 'service' },
          },
        ],
      },
      database: { client: 'better-sqlite3', connection: ':memory:' },
      ...config.backend,
    },
    catalog: {
      stitchingStrategy: { pollingInterval: { milliseconds: 250 } },
      ...config.catalog,
    },
    permission: { enabled: true },
    drift: {
      scanInterval: { seconds: 1 },
      admins: ['group:default/platform'],
      scopes: [EVERYTHING],
      ...config.drift,
    },
  };
  const backend = createBackend();
  [
    mockServices.rootConfig.factory({ data }),
    authPlugin,
    module('auth', authProvidersExtensionPoint, point =>
      point.registerProvider({ providerId: 'test', factory: signInByHeader }),
    ),
    mockServices.rootLogger.mock(logger).factory,
    createServiceFactory({
      service: signalsServiceRef,
      deps: {},
      factory: () => ({ publish: async signal => void signals.push(signal) }),
    }),
    catalogPlugin,
    module('catalog', catalogProcessingExtensionPoint, point =>
      point.addEntityProvider({
        getProviderName: () => 'test',
        async connect(connection) {
          catalog = connection;
          await publish();
        },
      }),
    ),
    permissionPlugin,
    module('permission', policyExtensionPoint, point =>
      point.setPolicy({
        handle: async ({ permission }, caller) => policy(permission, caller),
      }),
    ),
    driftPlugin,
    ...features,
  ].forEach(feature => backend.add(feature));
  await backend.start();

  const url = `${baseUrl}/api`;
  // A caller is a user's name, or the subject of a static token.
  const tokens = Object.fromEntries(
    data.backend.auth.externalAccess.map(({ options }) => [
      options.subject,
      options.token,
    ]),
  );
  for (const { metadata } of ORGANIZATION.filter(
    ({ kind }) => kind === 'User',
  )) {
    tokens[metadata.name] = await waitFor(async () => {
      const response = await fetch(`${url}/auth/test/refresh`, {
        headers: { 'x-user': metadata.name },
      });
      return (await response.json()).backstageIdentity.token;
    });
  }
  const call = async (caller, method, path, body?) => {
    const response = await fetch(`${url}/drift/${path}`, {
      method,
      headers: {
        ...(caller !== 'nobody' && {
          Authorization: `Bearer ${tokens[caller]}`,
        }),
        'Content-Type': 'application/json',
      },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
    const isJson = response.headers.get('content-type')?.includes('json');
    const text = Buffer.from(await response.arrayBuffer()).toString();
    return { status: response.status, body: isJson ? JSON.parse(text) : text };
  };
  const status = async (name, caller = 'developer') =>
    (await call(caller, 'GET', `entities/component/default/${name}`)).body;

  return {
    url,
    tokens,
    call,
    status,
    signals,
    logs,
    /** Waits for the entity's status to match, and gives it. */
    until: (name, expected) =>
      waitFor(async () => {
        const actual = await status(name);
        expect(actual).toMatchObject(expected);
        return actual;
      }),
    journal: async name =>
      (
        await call(
          'developer',
          'GET',
          `journal?entityRef=component:default/${name}`,
        )
      ).body.items,
    /** Newest first. */
    changes: async (name, caller = 'developer') =>
      (await call(caller, 'GET', `changes?entityRef=${name}`)).body.items,
    register(...items) {
      items.forEach(item =>
        registered.set(`${item.kind} ${item.metadata.name}`, item),
      );
      return publish();
    },
    unregister(name) {
      registered.delete(`Component ${name}`);
      return publish();
    },
    setPolicy: (next = allowAll) => void (policy = next),
    stop: () => backend.stop(),
  };
}
