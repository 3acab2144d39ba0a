import { expect, test } from '@playwright/test';
import {
  Daemon,
  GitRepository,
  freePorts,
  run,
  startControlPlane,
  temporaryFolder,
  waitFor,
} from 'drift-testbed';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT } from '../src/options';

const PORTAL = join(CHECKOUT, 'scripts/portal');
const MANIFEST = '{apiVersion: v1, kind: ConfigMap, metadata: {name: web}}';
const ENTITY = `apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: web
  annotations: {drift/path: ./k8s, backstage.io/kubernetes-namespace: default}
spec: {type: service, lifecycle: production, owner: storefront}
`;

test('scripts/portal reads a cluster of its caller, and stops on SIGTERM', async () => {
  await expect(run(PORTAL, ['--config', 'absent.yaml'])).rejects.toThrow(
    '--config: there is no file',
  );
  const folder = temporaryFolder();
  const cluster = await startControlPlane();
  await cluster.kubectl(['apply', '-f', '-'], MANIFEST);
  const repository = await GitRepository.create(join(folder, 'repo'));
  await repository.commit({
    'catalog-info.yaml': ENTITY,
    'k8s/web.yaml': MANIFEST,
  });
  const locations = [
    join(CHECKOUT, 'demo/repository/org.yaml'),
    join(repository.folder, 'catalog-info.yaml'),
  ].map(target => ({ type: 'file', target }));
  const scope = {
    locations: ['*'],
    repositories: [repository.folder],
    clusters: ['default'],
    namespaces: ['default'],
  };
  const config = { catalog: { locations }, drift: { scopes: [scope] } };
  writeFileSync(join(folder, 'config.yaml'), JSON.stringify(config));
  const [port] = await freePorts(0);
  const url = `http://127.0.0.1:${port}`;
  const portal = new Daemon(
    PORTAL,
    [
      `--port=${port}`,
      `--kubeconfig=${cluster.kubeconfig}`,
      '--config=config.yaml',
    ],
    join(folder, 'portal.log'),
    { cwd: folder },
  );
  const get = async (path, headers) =>
    (await fetch(`${url}/api/${path}`, { headers })).json();

  try {
    await waitFor(
      async () => {
        expect(portal.log()).toContain(`Ready: ${url}`);
        const session = await get('auth/demo/refresh', {
          'x-demo-user': 'developer',
        });
        const status = await get('drift/entities/component/default/web', {
          Authorization: `Bearer ${session.backstageIdentity.token}`,
        });
        expect(status.targets).toMatchObject([
          { cluster: 'default', sync: 'Synced' },
        ]);
      },
      { timeoutMs: 120_000, abortIf: () => portal.assertRunning() },
    );
    await expect(run(PORTAL, [`--port=${port}`])).rejects.toThrow(
      `Cannot use port ${port}`,
    );
  } finally {
    await portal.stop(20_000);
    await cluster.stop();
    rmSync(folder, { recursive: true, force: true });
  }
  await expect(fetch(url)).rejects.toThrow();
});
