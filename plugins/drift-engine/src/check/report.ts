import type { Health, HealthStatus } from '../health';
import type { Comparison } from '../model/finding';
import type { ResourceRef } from '../model/manifest';

/** @public */
export interface Report extends Comparison {
  /** Unknown when any object could not be read; the findings then cover only the others. */
  sync: 'Synced' | 'OutOfSync' | 'Unknown';
  /** The worst health, with the object that has it. Absent when no object has one. */
  health?: Health & { resource: ResourceRef };
  /** Why objects could not be read, each cause once. */
  errors: string[];
  objectCount: number;
}

/** @public */
export interface ClusterReport extends Report {
  /** Objects, or fields of them, that two tools claim. */
  conflicts: Array<{ resource: ResourceRef; field?: string; owners: string[] }>;
  /** The tool that keeps reconciling the objects, by their own marks. */
  keptBy?: string;
  /** The live objects that come from the source, extraneous ones included. */
  inventory: ResourceRef[];
  /** By `resourceKey`, for the objects that have one. */
  objectHealth: Record<string, HealthStatus>;
}
