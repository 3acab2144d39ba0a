/**
 * API types, permissions and annotations of the Drift plugin.
 *
 * @packageDocumentation
 */

export * from './annotations';
export { driftLimits, rfc3339Time } from './api/fields';
export { NO_HEALTH } from './api/fleet';
export {
  type Answer,
  ENTITY_PATH,
  type Operation,
  type PathParameters,
} from './api/operation';
export * from './api/operations';
export * from './exceptionStates';
export { ANY_STEP, fieldSteps } from './fieldPatterns';
export { isPeoplesTool } from './managers';
export * from './permissions';
export * from './signals';
export type * from './types/changes';
export type * from './types/claims';
export type * from './types/estate';
export type * from './types/exceptions';
export type * from './types/findings';
export type * from './types/fleet';
export type * from './types/guard';
export type * from './types/journal';
export type * from './types/objects';
export type * from './types/reports';
export type * from './types/setUp';
export * from './types/status';
export type * from './types/writes';
