/**
 * Extension points of the Drift backend.
 *
 * @packageDocumentation
 */

export * from './extensions';
export { PauseField } from './PauseField';
export type * from './deployers';
export type * from './sources';
export {
  type DesiredState,
  type Health,
  type HealthCheck,
  type JsonMap,
  type Manifest,
  type SyncBehaviour,
  CannotWrite,
  SourceError,
  parseManifests,
} from 'backstage-plugin-drift-engine';
