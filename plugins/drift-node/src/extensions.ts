import { createExtensionPoint } from '@backstage/backend-plugin-api';
import type { HealthCheck } from 'backstage-plugin-drift-engine';

/** @public */
export interface DriftHealthExtensionPoint {
  /** The check is asked before the built-in rules for its kind. */
  addHealthCheck(check: HealthCheck): void;
}

/**
 * Lets a module say what healthy means for a kind.
 *
 * @public
 */
export const driftHealthExtensionPoint =
  createExtensionPoint<DriftHealthExtensionPoint>({ id: 'drift.health' });
