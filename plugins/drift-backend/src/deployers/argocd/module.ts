import {
  coreServices,
  createBackendModule,
} from '@backstage/backend-plugin-api';
import {
  driftDeployersExtensionPoint,
  driftSourcesExtensionPoint,
} from 'backstage-plugin-drift-node';
import { createArgoCdDeployer } from './argoCdDeployer';
import { createArgoCdSource } from './argoCdSource';
import { readArgoSettings } from './settings';

export const argoCdModule = createBackendModule({
  pluginId: 'drift',
  moduleId: 'argocd',
  register: env =>
    env.registerInit({
      deps: {
        config: coreServices.rootConfig,
        deployers: driftDeployersExtensionPoint,
        sources: driftSourcesExtensionPoint,
      },
      async init({ config, deployers, sources }) {
        sources.addSource(createArgoCdSource(config));
        deployers.addDeployer(
          createArgoCdDeployer(readArgoSettings(config).instances),
        );
      },
    }),
});
