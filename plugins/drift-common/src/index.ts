/**
 * API types, permissions and annotations of the Drift plugin.
 *
 * @packageDocumentation
 */

export * from './annotations';
export * from './permissions';
export * from './signals';
export type * from './types/claims';
export type * from './types/exceptions';
export type * from './types/findings';
export type * from './types/fleet';
export type * from './types/journal';
export type * from './types/status';
export type * from './types/writes';
