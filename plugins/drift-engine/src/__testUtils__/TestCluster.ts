import { KubeConfig } from '@kubernetes/client-node';
import { startControlPlane, waitFor } from 'drift-testbed';
import { checkOnce } from '../check/checkOnce';
import { ClusterClient } from '../cluster/client';
import { collectionPath } from '../cluster/collection';
import { Discovery } from '../cluster/discovery';
import { parseManifests } from '../sources/manifests';

export const DEPLOY = {
  client: ['apply'],
  server: ['apply', '--server-side', '--field-manager=gitops'],
  create: ['create'],
};

export const asText = manifests =>
  typeof manifests === 'string'
    ? manifests
    : [manifests]
        .flat()
        .map(manifest => `---\n${JSON.stringify(manifest)}\n`)
        .join('');

export const declare = manifests =>
  parseManifests(Buffer.from(asText(manifests)), 'test.yaml');

export function clientFor(kubeconfig) {
  const config = new KubeConfig();
  config.loadFromFile(kubeconfig);
  return new ClusterClient('test', () => config);
}

/** A real API server that kubectl writes to as admin, and the engine reads with a read-only account. */
export class TestCluster {
  controlPlane;
  client;
  private namespaces = 0;

  async start(options?) {
    this.controlPlane = await startControlPlane(options);
    this.client = clientFor(
      (await this.controlPlane.accounts.createReader('reader')).kubeconfig,
    );
  }

  stop() {
    return this.controlPlane?.stop();
  }

  async createNamespace() {
    const name = `test-${this.namespaces++}`;
    await this.controlPlane.createNamespace(name);
    return name;
  }

  kubectl(namespace, args, input?) {
    return this.controlPlane.kubectl(
      ['-n', namespace, ...args.map(String)],
      input,
    );
  }

  deploy(namespace, method, manifests, flags: string[] = []) {
    return this.kubectl(
      namespace,
      [...DEPLOY[method], '-f', '-', ...flags],
      asText(manifests),
    );
  }

  /** Sends what `kubectl patch --type=json` does. */
  async patch(namespace, { apiVersion, kind, metadata }, operations) {
    const type = await new Discovery(this.client).findType(apiVersion, kind);
    await this.controlPlane.request(
      'PATCH',
      `${collectionPath({ type, namespace })}/${metadata.name}?fieldManager=kubectl-patch`,
      operations,
    );
  }

  /** Applies manifests, and waits until the kinds that they define are served. */
  async install(namespace, manifests) {
    await this.deploy(namespace, 'server', manifests);
    for (const { manifest } of declare(manifests)) {
      if (manifest.kind !== 'CustomResourceDefinition') continue;
      const { group, names, versions } = manifest.spec;
      await waitFor(() =>
        this.traitsOf(`${group}/${versions[0].name}`, names.kind),
      );
    }
  }

  async traitsOf(apiVersion, kind) {
    const discovery = new Discovery(this.client);
    return discovery.traitsOf(await discovery.findType(apiVersion, kind));
  }

  check(namespace, manifests, options = {}) {
    return checkOnce({ objects: declare(manifests) }, this.client, {
      namespace,
      ...options,
    });
  }
}

/** One cluster for the tests of a file. */
export function setUpCluster(options?) {
  const cluster = new TestCluster();
  jest.setTimeout(120_000);
  beforeAll(() => cluster.start(options));
  afterAll(() => cluster.stop());
  return cluster;
}
