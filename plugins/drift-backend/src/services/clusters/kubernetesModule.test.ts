import { createBackendModule } from '@backstage/backend-plugin-api';
import kubernetesPlugin from '@backstage/plugin-kubernetes-backend';
import {
  kubernetesAuthStrategyExtensionPoint,
  kubernetesClusterSupplierExtensionPoint,
} from '@backstage/plugin-kubernetes-node';
import { kubernetesModuleDriftClusters } from '../..';
import { startPortal } from '../../__testUtils__/portal';
import { startWorld } from '../../__testUtils__/world';

jest.setTimeout(120_000);

let world;
let portal;

afterAll(async () => {
  await portal?.stop();
  await world?.stop();
});

it("follows the Kubernetes plugin's own supplier and strategies", async () => {
  world = await startWorld();
  const token = await world.cluster.accounts.createToken('drift', 'drift');
  const supplied = [];
  const inHouse = createBackendModule({
    pluginId: 'kubernetes',
    moduleId: 'in-house',
    register: env =>
      env.registerInit({
        deps: {
          suppliers: kubernetesClusterSupplierExtensionPoint,
          strategies: kubernetesAuthStrategyExtensionPoint,
        },
        async init({ suppliers, strategies }) {
          suppliers.addClusterSupplier({ getClusters: async () => supplied });
          strategies.addAuthStrategy('vault', {
            getCredential: async () => ({ type: 'bearer token', token }),
            validateCluster: () => [],
            presentAuthMetadata: () => ({}),
          });
        },
      }),
  });
  const kubernetes = {
    serviceLocatorMethod: { type: 'multiTenant' },
    clusterLocatorMethods: [],
  };
  portal = await startPortal(
    { ...world.config(), kubernetes },
    {
      entities: [await world.deploy('web')],
      features: [kubernetesPlugin, inHouse, kubernetesModuleDriftClusters],
    },
  );
  const unknown = {
    targets: [
      {
        problem: { message: expect.stringContaining('Unknown cluster "main"') },
      },
    ],
  };
  await portal.until('web', unknown);

  const authMetadata = { 'kubernetes.io/auth-provider': 'vault' };
  supplied.push({
    name: 'main',
    url: world.cluster.url,
    caData: world.cluster.caData(),
    authMetadata,
  });
  expect(
    (await portal.until('web', { sync: 'Synced' })).targets[0].objectCount,
  ).toBe(3);
  supplied.pop();
  await portal.until('web', unknown);
});
