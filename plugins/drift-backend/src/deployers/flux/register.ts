import type {
  DriftDeployersExtensionPoint,
  DriftSourcesExtensionPoint,
} from 'backstage-plugin-drift-node';
import { fluxDeployer } from './fluxDeployer';
import { fluxSource } from './fluxSource';

export function registerFlux(
  sources: DriftSourcesExtensionPoint,
  deployers: DriftDeployersExtensionPoint,
): void {
  sources.addSource(fluxSource);
  deployers.addDeployer(fluxDeployer);
}
