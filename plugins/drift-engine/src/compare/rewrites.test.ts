import { setUpCluster, declare } from '../__testUtils__/TestCluster';
import { checkOnce } from '../check/checkOnce';
import { LAST_APPLIED } from '../normalize/quirks';
import { HOLD_MANAGER } from './holds';
import { DEPLOYED_BY_DRIFT } from './rewrites';

const cluster = setUpCluster();

const SPOT = { key: 'spot', operator: 'Exists' };
const ARM = { key: 'arm', operator: 'Exists', effect: 'NoSchedule' };
const DIGEST = `@sha256:${'a'.repeat(64)}`;

const deployment = ({
  image = 'app:1',
  cpu = '100m',
  tolerations = [SPOT],
  replicas = 2,
}) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'web' },
  spec: {
    replicas,
    selector: { matchLabels: { app: 'web' } },
    template: {
      metadata: { labels: { app: 'web' } },
      spec: {
        tolerations,
        containers: [{ name: 'app', image, resources: { requests: { cpu } } }],
      },
    },
  },
});
const inGit = deployment({});

/** Admission runs after the server has recorded the owners, so its rewrite looks like the deployer's own value. */
async function afterRewrite(manager, rewritten) {
  const namespace = await cluster.createNamespace();
  await cluster.deploy(namespace, 'server', deployment(rewritten), [
    `--field-manager=${manager}`,
  ]);
  const verdict = async record =>
    (
      await checkOnce({ objects: declare(inGit), ...record }, cluster.client, {
        namespace,
      })
    ).sync;
  return { namespace, verdict };
}

it.concurrent.each([
  [{ image: 'mirror.example.com/library/app:1' }, 'Synced'],
  [{ image: `app:1${DIGEST}` }, 'Synced'],
  [{ image: `app${DIGEST}` }, 'Synced'],
  [{ cpu: '250m' }, 'Synced'],
  [{ tolerations: [SPOT, ARM] }, 'Synced'],
  [{ tolerations: [ARM] }, 'OutOfSync'],
  [{ image: 'app:2' }, 'OutOfSync'],
  [{ replicas: 3 }, 'OutOfSync'],
])(
  'calls %j %s once Argo CD has deployed the revision',
  async (rewritten, sync) => {
    const { verdict } = await afterRewrite('argocd-controller', rewritten);
    expect(await verdict({ isDeployed: true })).toBe(sync);
    expect(await verdict({})).toBe('OutOfSync');
  },
);

it("goes by Helm's release, unless Drift has deployed past it", async () => {
  const { namespace, verdict } = await afterRewrite('helm', { replicas: 3 });
  expect(await verdict({ sent: [inGit] })).toBe('Synced');
  expect(await verdict({ sent: [deployment({ replicas: 3 })] })).toBe(
    'OutOfSync',
  );
  await cluster.kubectl(namespace, [
    ...['annotate', 'deployment/web', 'pipecd.dev/commit-hash=abc'],
    `--field-manager=${DEPLOYED_BY_DRIFT}`,
  ]);
  const { findings } = await checkOnce(
    { objects: declare(inGit), sent: [inGit] },
    cluster.client,
    { namespace },
  );
  expect(findings.map(({ field }) => field)).toContain('spec.replicas');
});

it('takes no revision as applied to an object that is held from Flux', async () => {
  const { namespace, verdict } = await afterRewrite('kustomize-controller', {
    cpu: '250m',
  });
  expect(await verdict({ isDeployed: true })).toBe('Synced');
  await cluster.kubectl(namespace, [
    'annotate',
    'deployment/web',
    'kustomize.toolkit.fluxcd.io/reconcile=disabled',
    `--field-manager=${HOLD_MANAGER}`,
  ]);
  expect(await verdict({ isDeployed: true })).toBe('OutOfSync');
});

it('finds an edited export that was applied with its old record', async () => {
  const namespace = await cluster.createNamespace();
  const annotations = { [LAST_APPLIED]: JSON.stringify(inGit) };
  await cluster.deploy(namespace, 'server', {
    ...deployment({ image: 'app:2' }),
    metadata: { name: 'web', annotations },
  });
  const { findings } = await cluster.check(namespace, inGit);
  expect(findings).toMatchObject([{ desired: 'app:1', live: 'app:2' }]);
});
