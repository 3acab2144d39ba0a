import {
  coreServices,
  createBackendModule,
  createServiceFactory,
  createServiceRef,
} from '@backstage/backend-plugin-api';
import {
  type AuthenticationStrategy,
  type ClusterDetails,
  kubernetesRouterExtensionPoint,
} from '@backstage/plugin-kubernetes-node';

/** What the Kubernetes plugin in this process knows. Empty without the module below. */
export interface PortalClusters {
  list?(): Promise<ClusterDetails[]>;
  strategies?: Record<string, AuthenticationStrategy>;
}

export const portalClustersServiceRef = createServiceRef<PortalClusters>({
  id: 'drift.portalClusters',
  scope: 'root',
  defaultFactory: async service =>
    createServiceFactory({ service, deps: {}, factory: () => ({}) }),
});

/**
 * Gives Drift every cluster of the Kubernetes plugin, those of the `gke` and `catalog` locators
 * and of custom suppliers included. That plugin offers them only to the module that builds its router.
 *
 * @public
 */
export const kubernetesModuleDriftClusters = createBackendModule({
  pluginId: 'kubernetes',
  moduleId: 'drift-clusters',
  register(env) {
    env.registerInit({
      deps: {
        auth: coreServices.auth,
        router: kubernetesRouterExtensionPoint,
        shared: portalClustersServiceRef,
      },
      async init({ auth, router, shared }) {
        router.addRouter(({ getDefault, clusterSupplier, authStrategyMap }) => {
          shared.strategies = authStrategyMap;
          shared.list = async () =>
            clusterSupplier.getClusters({
              credentials: await auth.getOwnServiceCredentials(),
            });
          return getDefault();
        });
      },
    });
  },
});
