import { argoCdModule } from '../deployers/argocd/module';
import { fluxModule } from '../deployers/flux/module';
import { Deployers } from '../model/Deployers';
import {
  createBackendFeatureLoader,
  createBackendPlugin,
} from '@backstage/backend-plugin-api';
import { driftPermissions } from 'backstage-plugin-drift-common';
import type { HealthCheck } from 'backstage-plugin-drift-engine';
import {
  type DriftSource,
  driftDeployersExtensionPoint,
  driftHealthExtensionPoint,
  driftSourcesExtensionPoint,
} from 'backstage-plugin-drift-node';
import { routerOf } from '../api/router';
import { startFeatures } from './features';
import { backstageServices, createServices } from './services';

const pluginAlone = createBackendPlugin({
  pluginId: 'drift',
  register(env) {
    const healthChecks: HealthCheck[] = [];
    env.registerExtensionPoint(driftHealthExtensionPoint, {
      addHealthCheck: check => void healthChecks.push(check),
    });
    const sources: DriftSource[] = [];
    env.registerExtensionPoint(driftSourcesExtensionPoint, {
      addSource: source => void sources.push(source),
    });
    const deployers = new Deployers();
    env.registerExtensionPoint(driftDeployersExtensionPoint, {
      addDeployer: deployer => deployers.add(deployer),
    });

    env.registerInit({
      deps: backstageServices,
      async init(backstage) {
        backstage.permissionsRegistry.addPermissions(driftPermissions);
        const services = await createServices(backstage, {
          deployers,
          healthChecks,
          sources,
        });
        backstage.httpRouter.use(
          routerOf(await startFeatures(services), backstage),
        );
      },
    });
  },
});

/**
 * The plugin, with its modules for Argo CD and Flux.
 *
 * @public
 */
export const driftPlugin = createBackendFeatureLoader({
  loader: () => [pluginAlone, fluxModule, argoCdModule],
});
