/**
 * Extension points of the Drift backend.
 *
 * @packageDocumentation
 */

export * from './extensions';
export type * from './sources';
export {
  type DesiredState,
  type Health,
  type HealthCheck,
  type Manifest,
  SourceError,
  parseManifests,
} from 'backstage-plugin-drift-engine';
