import { createBackendPlugin } from '@backstage/backend-plugin-api';
import { driftPermissions } from 'backstage-plugin-drift-common';
import type { HealthCheck } from 'backstage-plugin-drift-engine';
import {
  type DriftSource,
  driftHealthExtensionPoint,
  driftSourcesExtensionPoint,
} from 'backstage-plugin-drift-node';
import { routerOf } from '../api/router';
import { startFeatures } from './features';
import { backstageServices, createServices } from './services';

/** @public */
export const driftPlugin = createBackendPlugin({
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

    env.registerInit({
      deps: backstageServices,
      async init(backstage) {
        backstage.permissionsRegistry.addPermissions(driftPermissions);
        const services = await createServices(backstage, {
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
