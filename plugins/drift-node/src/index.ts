/**
 * Extension points of the Drift backend.
 *
 * @packageDocumentation
 */

export * from './extensions';
export type * from './deployers';
export type * from './holds';
export type * from './sources';
export { TargetError } from './TargetError';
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
  refOf,
  wouldBeReset,
} from 'backstage-plugin-drift-engine';
