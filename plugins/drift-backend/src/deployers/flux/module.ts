import { createBackendModule } from '@backstage/backend-plugin-api';
import {
  driftDeployersExtensionPoint,
  driftSourcesExtensionPoint,
} from 'backstage-plugin-drift-node';
import { fluxDeployer } from './fluxDeployer';
import { fluxSource } from './fluxSource';

export const fluxModule = createBackendModule({
  pluginId: 'drift',
  moduleId: 'flux',
  register: env =>
    env.registerInit({
      deps: {
        deployers: driftDeployersExtensionPoint,
        sources: driftSourcesExtensionPoint,
      },
      async init({ deployers, sources }) {
        sources.addSource(fluxSource);
        deployers.addDeployer(fluxDeployer);
      },
    }),
});
