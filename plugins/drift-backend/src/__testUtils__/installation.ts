import {
  PortalProcess,
  freePorts,
  run,
  startControlPlane,
  startFaultProxy,
  startPostgres,
  waitFor,
} from 'drift-testbed';
import createKnex from 'knex';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { user } from './portal';
import { OWNED, manifests, setData, startWorld } from './world';
import { WRITES, allowWrites, inNamespace, writeScope } from './writing';

const TEAM = {
  apiVersion: 'backstage.io/v1alpha1',
  kind: 'Group',
  metadata: { name: 'storefront' },
  spec: { type: 'team', children: [] },
};
const USERS = ['developer', 'team-lead'];

/**
 * Real backend processes on one PostgreSQL. `services` maps each service to its cluster: `main`, `mute`
 * (the same API server, through a proxy of its own) or `second` (another API server).
 */
export async function startInstallation(
  services,
  { replicas = 1, drift = {} } = {},
) {
  const hasSecond = Object.values(services).includes('second');
  const [world, postgres, second] = await Promise.all([
    startWorld(),
    startPostgres(),
    hasSecond ? startControlPlane({ ownKeys: true }) : undefined,
  ]);
  const { folder, cluster } = world;
  await allowWrites(world);
  const ports = await freePorts(...Array(replicas).fill(0));
  const toCluster = () =>
    startFaultProxy(cluster.url, readFileSync(cluster.caFile));
  const proxies = {
    main: await toCluster(),
    mute: await toCluster(),
    catalog: await startFaultProxy(`http://127.0.0.1:${ports[0]}`),
  };
  const kubeconfig = name => join(folder, `${name}.kubeconfig`);
  const useToken = (name, token) =>
    writeFileSync(
      kubeconfig(name),
      JSON.stringify({
        'current-context': name,
        contexts: [{ name, context: { cluster: name, user: name } }],
        clusters: [
          {
            name,
            cluster: {
              server: proxies[name].url,
              'insecure-skip-tls-verify': true,
            },
          },
        ],
        users: [{ name, user: { token } }],
      }),
    );
  for (const name of ['main', 'mute'])
    useToken(name, await cluster.accounts.createToken('drift', 'drift'));

  const clusterOf = name => (services[name] === 'second' ? second : cluster);
  const placeOf = name => inNamespace({ cluster: clusterOf(name) }, name);
  const entities = [TEAM, ...USERS.map(name => user(name, 'storefront'))];
  for (const name of Object.keys(services)) {
    await world.repository.commit({
      [`${name}/k8s/app.yaml`]: manifests(name),
    });
    await clusterOf(name).createNamespace(name, OWNED);
    await placeOf(name).kubectl('apply -f -', manifests(name));
    const targets = [
      {
        name: 'default',
        repository: world.repositoryUrl,
        path: `${name}/k8s`,
        cluster: services[name],
      },
    ];
    const entity = world.entity(name);
    entity.metadata.annotations = {
      'backstage.io/kubernetes-namespace': name,
      'drift/targets': JSON.stringify(targets),
    };
    entities.push(entity);
  }
  const catalogFile = join(folder, 'catalog.yaml');
  writeFileSync(
    catalogFile,
    entities.map(entity => JSON.stringify(entity)).join('\n---\n'),
  );

  const config = {
    integrations: world.config().integrations,
    backend: { database: { client: 'pg', connection: postgres.connection } },
    catalog: {
      locations: [{ type: 'file', target: catalogFile }],
      rules: [{ allow: ['Component', 'Group', 'User'] }],
    },
    ...(replicas === 1 && {
      discovery: {
        endpoints: [
          {
            target: `${proxies.catalog.url}/api/catalog`,
            plugins: ['catalog'],
          },
        ],
      },
    }),
    drift: {
      scanInterval: { seconds: 1 },
      notifications: { burstWindow: { seconds: 1 } },
      writes: WRITES,
      scopes: [writeScope({ namespaces: ['*'] })],
      clusters: [...new Set(Object.values(services))].map(name => ({
        name,
        kubeconfig: name === 'second' ? second.kubeconfig : kubeconfig(name),
      })),
      ...drift,
    },
  };

  const started = [];
  const tokens = {};
  const answers = [];
  async function startReplica(index) {
    const portal = await PortalProcess.start({
      folder,
      port: ports[index],
      config,
    });
    started.push(portal);
    for (const name of USERS) tokens[name] ??= await portal.signIn(name);
    const call = async (path, body?, caller = 'developer') => {
      const response = await fetch(new URL(path, `${portal.url}/api/drift/`), {
        method: body ? 'POST' : 'GET',
        headers: {
          Authorization: `Bearer ${tokens[caller]}`,
          'Content-Type': 'application/json',
        },
        body: JSON.stringify(body),
      });
      const text = await response.text();
      answers.push(text);
      const isJson = response.headers.get('content-type')?.includes('json');
      return {
        status: response.status,
        body: isJson ? JSON.parse(text) : text,
      };
    };
    const status = async name =>
      (await call(`entities/component/default/${name}`)).body;
    return {
      daemon: portal.daemon,
      call,
      status,
      until: (name, expected, timeoutMs = 45_000) =>
        waitFor(
          async () => {
            const actual = await status(name);
            expect(actual).toMatchObject(expected);
            return actual;
          },
          { timeoutMs, intervalMs: 250 },
        ),
      /** Oldest first. */
      journal: async name =>
        (
          await call(`journal?entityRef=component:default/${name}`)
        ).body.items.reverse(),
      notifications: async (caller?) =>
        (
          await call('/api/notifications?limit=100', undefined, caller)
        ).body.notifications.map(({ payload }) => payload),
      leases: () =>
        [
          ...portal.daemon.log().matchAll(/This replica now has: ([\w ,]*)/g),
        ].at(-1)?.[1],
    };
  }

  const { host, port } = postgres.connection;
  const knex = createKnex({
    client: 'pg',
    connection: { ...postgres.connection, database: 'backstage_plugin_drift' },
    pool: { min: 0 },
  });
  return {
    world,
    postgres,
    proxies,
    knex,
    useToken,
    startReplica,
    placeOf,
    paint: (name, colour) => setData(clusterOf(name), name, { colour }),
    /** Every answer so far, the logs, and all that the database holds. */
    everything: async () =>
      [
        ...answers,
        ...started.map(({ daemon }) => daemon.log()),
        await run('pg_dumpall', [
          '-h',
          host,
          '-p',
          String(port),
          '-U',
          'postgres',
        ]),
      ].join('\n'),
    async stop() {
      await Promise.all([
        knex.destroy(),
        ...started.map(({ daemon }) => daemon.stop()),
      ]);
      await Promise.all(
        [postgres, second, ...Object.values(proxies)].map(part => part?.stop()),
      );
      await world.stop();
    },
  };
}
