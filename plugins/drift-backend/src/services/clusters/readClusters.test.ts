import { mockServices } from '@backstage/backend-test-utils';
import { ConfigReader } from '@backstage/config';
import { temporaryFolder } from 'drift-testbed';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Clusters } from './Clusters';
import { readClusters } from './readClusters';

jest.setTimeout(60_000);

const logger = mockServices.logger.mock();
const portal = (...clusters) => ({
  kubernetes: {
    clusterLocatorMethods: [{ type: 'config', clusters }, { type: 'catalog' }],
  },
});
const services = config => ({
  config: new ConfigReader(config),
  logger,
  portal: {},
});
const read = (config, name) =>
  readClusters(services(config)).clusters.get(name);
const URL = 'https://cluster.example.com';

afterEach(() => jest.useRealTimers().restoreAllMocks());

it("prefers Drift's own credentials for a cluster of the same name", async () => {
  const config = {
    ...portal({
      name: 'main',
      url: URL,
      authProvider: 'serviceAccount',
      serviceAccountToken: 'portal',
    }),
    drift: {
      clusters: [{ name: 'main', url: URL, serviceAccountToken: 'own\n' }],
    },
  };
  expect((await read(config, 'main')()).getCurrentUser().token).toBe('own');
});

it("signs in to EKS with Backstage's strategy, and renews the token", async () => {
  const config = {
    ...portal({ name: 'eks', url: URL, authProvider: 'aws' }),
    aws: {
      mainAccount: { accessKeyId: 'EXAMPLEKEY', secretAccessKey: 'example' },
    },
  };
  const kubeConfig = read(config, 'eks');
  const first = await kubeConfig();
  const [prefix, request] = first.getCurrentUser().token.split('.');
  expect(prefix).toBe('k8s-aws-v1');
  expect(Buffer.from(request, 'base64url').toString()).toContain(
    'X-Amz-Credential=EXAMPLEKEY',
  );
  expect(await kubeConfig()).toBe(first);
  jest.useFakeTimers({ now: Date.now() + 120_000, advanceTimers: true });
  expect((await kubeConfig()).getCurrentUser().token).not.toBe(
    first.getCurrentUser().token,
  );
});

it("uses the pod's service account when there is no token", async () => {
  const kubeConfig = read(
    portal({ name: 'here', url: URL, authProvider: 'serviceAccount' }),
    'here',
  );
  jest.replaceProperty(process, 'env', {});
  await expect(kubeConfig()).rejects.toThrow('does not run in a cluster');
  jest.replaceProperty(process, 'env', {
    KUBERNETES_SERVICE_HOST: '127.0.0.1',
    KUBERNETES_SERVICE_PORT: '6443',
  });
  expect((await kubeConfig()).getCurrentCluster().server).toBe(
    'https://127.0.0.1:6443',
  );
});

describe('a kubeconfig', () => {
  const folder = temporaryFolder();
  afterAll(() => rmSync(folder, { recursive: true }));

  async function tokenOf(user) {
    const kubeconfig = join(folder, 'config');
    writeFileSync(
      kubeconfig,
      JSON.stringify({
        clusters: [{ name: 'c', cluster: { server: URL } }],
        users: [{ name: 'u', user }],
        contexts: [{ name: 'x', context: { cluster: 'c', user: 'u' } }],
        'current-context': 'x',
      }),
    );
    const kubeConfig = read(
      { drift: { clusters: [{ name: 'own', kubeconfig }] } },
      'own',
    );
    return (await kubeConfig()).getCurrentUser().token;
  }
  const plugin = script => ({
    exec: { apiVersion: 'v', command: process.execPath, args: ['-e', script] },
  });

  it('may name a token file', async () => {
    writeFileSync(join(folder, 'token'), 'from-a-file\n');
    expect(await tokenOf({ tokenFile: 'token' })).toBe('from-a-file');
  });

  it('tells its plugin that it cannot ask', async () => {
    const script =
      'console.log(JSON.stringify({status: {token: process.env.KUBERNETES_EXEC_INFO}}))';
    expect(JSON.parse(await tokenOf(plugin(script)))).toMatchObject({
      spec: { interactive: false },
    });
  });

  it('gives up on a plugin that hangs', async () => {
    const soon = AbortSignal.timeout(100);
    jest.spyOn(AbortSignal, 'timeout').mockReturnValue(soon);
    await expect(
      tokenOf(plugin('setInterval(() => {}, 1000)')),
    ).rejects.toThrow('has not answered within 15 seconds');
  });
});

it('names the locators that it cannot read when a cluster is unknown', () => {
  expect(() => new Clusters(services(portal())).get('gke')).toThrow(
    /type catalog, add kubernetesModuleDriftClusters/,
  );
});

it('refuses a cluster with two ways in', () => {
  expect(() =>
    read(
      { drift: { clusters: [{ name: 'both', url: URL, inCluster: true }] } },
      'both',
    ),
  ).toThrow('exactly one of');
});
