/**
 * What the API shares with the engine. This entry loads no other package, so the engine
 * and the `drift` command stay free of Backstage.
 *
 * @packageDocumentation
 */

export { isPeoplesTool } from './managers';
export type { Difference, FieldPath, ResourceRef } from './types/findings';
export {
  type Deployer,
  type HealthStatus,
  type SourceRevision,
  type LastSync,
  HEALTH_ORDER,
} from './types/status';
