/**
 * Extension points of the Drift backend.
 *
 * @packageDocumentation
 */

export {
  type DriftHealthExtensionPoint,
  driftHealthExtensionPoint,
} from './extensions';
export type {
  Health,
  HealthCheck,
  Manifest,
} from 'backstage-plugin-drift-engine';
