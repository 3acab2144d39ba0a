import type { Config } from '@backstage/config';
import type {
  DriftDeployersExtensionPoint,
  DriftSourcesExtensionPoint,
} from 'backstage-plugin-drift-node';
import { createArgoCdDeployer } from './argoCdDeployer';
import { createArgoCdSource } from './argoCdSource';
import { readArgoSettings } from './settings';

export function registerArgoCd(
  sources: DriftSourcesExtensionPoint,
  deployers: DriftDeployersExtensionPoint,
  config: Config,
): void {
  sources.addSource(createArgoCdSource(config));
  deployers.addDeployer(
    createArgoCdDeployer(readArgoSettings(config).instances),
  );
}
