import {
  GitRepository,
  startControlPlane,
  startGitServer,
  temporaryFolder,
} from 'drift-testbed';
import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { component } from './portal';

export const GIT_PASSWORD = 'git-password-canary';
export const SECRET_VALUE = 'secret-value-canary';

/** The label that confirms the default owner's claim on a namespace. */
export const OWNED = { 'drift/owner': 'storefront' };

export const manifests = (name, image = 'app:1.0') => `apiVersion: apps/v1
kind: Deployment
metadata: {name: ${name}}
spec:
  replicas: 2
  selector: {matchLabels: {app: ${name}}}
  template:
    metadata: {labels: {app: ${name}}}
    spec:
      containers: [{name: app, image: "${image}"}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: ${name}}
data: {colour: red, size: small}
---
apiVersion: v1
kind: Secret
metadata: {name: ${name}}
stringData: {password: ${SECRET_VALUE}}
`;

/** Edits the ConfigMap of `manifests` as `kubectl patch` does. */
export const setData = (cluster, name, data) =>
  cluster.request(
    'PATCH',
    `/api/v1/namespaces/${name}/configmaps/${name}?fieldManager=kubectl-patch`,
    { data },
  );

/** A real API server, read through the shipped RBAC file, and a real Git host that asks for a password. */
export async function startWorld(clusterOptions = {}) {
  const folder = temporaryFolder();
  const cluster = await startControlPlane(clusterOptions);
  await cluster.kubectl([
    'apply',
    '-f',
    resolve(__dirname, '../../../../deploy/rbac.yaml'),
  ]);
  const repository = await GitRepository.create(
    join(folder, 'acme/services.git'),
  );
  const git = await startGitServer(folder, { password: GIT_PASSWORD });
  const repositoryUrl = `${git.url}/acme/services`;
  const clusterConfig = (name, serviceAccountToken) => ({
    name,
    url: cluster.url,
    caData: cluster.caData(),
    authProvider: 'serviceAccount',
    serviceAccountToken,
  });
  const main = clusterConfig(
    'main',
    await cluster.accounts.createToken('drift', 'drift'),
  );

  const entity = (name, annotations = {}, owner?) =>
    component(
      name,
      {
        'backstage.io/managed-by-location': `url:${repositoryUrl}/src/branch/main/${name}/catalog-info.yaml`,
        'backstage.io/kubernetes-cluster': 'main',
        'backstage.io/kubernetes-namespace': name,
        'drift/path': './k8s',
        ...annotations,
      },
      owner,
    );

  return {
    cluster,
    repository,
    repositoryUrl,
    git,
    folder,
    clusterConfig,
    mainCluster: main,
    /** Backend config for a database that outlasts a portal. */
    databaseOnDisk: {
      database: {
        client: 'better-sqlite3',
        connection: { directory: join(folder, 'database') },
      },
    },
    entity,
    config: (...moreClusters) => ({
      integrations: {
        gitea: [
          {
            host: new URL(git.url).host,
            baseUrl: git.url,
            username: 'drift',
            password: GIT_PASSWORD,
          },
        ],
      },
      kubernetes: {
        clusterLocatorMethods: [
          { type: 'config', clusters: [main, ...moreClusters] },
        ],
      },
    }),
    /** Commits a service, deploys it to the namespace of its name, and gives its entity. */
    async deploy(name, annotations = {}, text = manifests(name), owner?) {
      await repository.commit({ [`${name}/k8s/app.yaml`]: text });
      await cluster.createNamespace(name, OWNED);
      // Validation more than doubles kubectl's time, so it is kept for a test's own manifests.
      const validate = `--validate=${text !== manifests(name)}`;
      await cluster.kubectl(['-n', name, 'apply', validate, '-f', '-'], text);
      return entity(name, annotations, owner);
    },
    setData: (name, data) => setData(cluster, name, data),
    async stop() {
      await Promise.all([git.stop(), cluster.stop()]);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
