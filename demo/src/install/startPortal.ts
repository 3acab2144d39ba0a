import {
  type ControlPlane,
  Daemon,
  type Postgres,
  freePorts,
  waitFor,
} from 'drift-testbed';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { blockWith } from './manual';

function untilReady(backend: Daemon, baseUrl: string): Promise<void> {
  return waitFor(
    async () => {
      const { ok } = await fetch(`${baseUrl}/.backstage/health/v1/readiness`);
      if (!ok) throw new Error('The portal did not start');
    },
    {
      timeoutMs: 180_000,
      abortIf() {
        backend.assertRunning();
        // In development, the process lives on after a plugin has failed.
        const log = stripVTControlCharacters(backend.log());
        const failure = /Plugin '.*?' startup failed.*?(?= type=|$)/m.exec(log);
        if (failure) throw new Error(failure[0]);
      },
    },
  );
}

export async function startPortal(
  folder: string,
  parts: { cluster: ControlPlane; postgres: Postgres; token: string },
) {
  const { cluster, postgres, token } = parts;
  const [port] = await freePorts(0);
  const baseUrl = `http://127.0.0.1:${port}`;
  const configs = [
    JSON.stringify({
      app: { baseUrl },
      backend: {
        baseUrl,
        listen: { host: '127.0.0.1', port },
        csp: {
          'connect-src': ["'self'", 'ws:'],
          'upgrade-insecure-requests': false,
        },
        workingDirectory: folder,
        database: { client: 'pg', connection: postgres.connection },
      },
      catalog: {
        locations: [
          { type: 'file', target: join(folder, 'service/catalog-info.yaml') },
          {
            type: 'file',
            target: join(folder, 'portal/examples/org.yaml'),
            rules: [{ allow: ['User', 'Group'] }],
          },
        ],
      },
    }),
    blockWith('install.md', 'clusterLocatorMethods'),
    blockWith('install.md', 'entity-card:drift/status'),
    blockWith('install.md', 'scopes:'),
    JSON.stringify({ drift: { admins: ['user:development/guest'] } }),
  ].map((text, index) => {
    writeFileSync(join(folder, `config-${index}.yaml`), text);
    return join(folder, `config-${index}.yaml`);
  });
  const backend = new Daemon(
    process.execPath,
    [
      ...[
        '--require',
        '@backstage/cli/config/nodeTransform.cjs',
        'src/index.ts',
      ],
      ...[join(folder, 'portal/app-config.yaml'), ...configs].flatMap(file => [
        '--config',
        file,
      ]),
    ],
    join(folder, 'backend.log'),
    {
      cwd: join(folder, 'portal/packages/backend'),
      env: {
        NODE_ENV: 'development',
        CLUSTER_URL: cluster.url,
        CLUSTER_CA: cluster.caData(),
        CLUSTER_TOKEN: token,
      },
    },
  );
  await untilReady(backend, baseUrl);
  return baseUrl;
}
