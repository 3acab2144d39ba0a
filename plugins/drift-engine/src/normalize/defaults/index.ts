import { clusterDefaults } from './cluster';
import { podDefaults } from './pods';
import type { Default } from './types';
import { workloadDefaults } from './workloads';

/** The newest Kubernetes 1.x whose defaults the table is known to hold in full. */
export const DEFAULTS_MINOR_VERSION = 34;

/** Defaults by `Type.field`. A live value that equals one is never drift. */
export const builtInDefaults: ReadonlyMap<string, Default> = new Map(
  Object.entries({
    ...podDefaults,
    ...workloadDefaults,
    ...clusterDefaults,
  }).flatMap(([type, fields]) =>
    Object.entries(fields).map(
      ([field, value]) => [`${type}.${field}`, value] as const,
    ),
  ),
);
