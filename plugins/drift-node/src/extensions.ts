import { createExtensionPoint } from '@backstage/backend-plugin-api';
import type { HealthCheck } from 'backstage-plugin-drift-engine';
import type { DriftDeployer } from './deployers';
import type { DriftSource } from './sources';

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

/** @public */
export interface DriftSourcesExtensionPoint {
  /** The source is asked about entities that have its annotations and no `drift/` one. */
  addSource(source: DriftSource): void;
}

/**
 * Lets a module supply targets and their desired state.
 *
 * @public
 */
export const driftSourcesExtensionPoint =
  createExtensionPoint<DriftSourcesExtensionPoint>({ id: 'drift.sources' });

/** @public */
export interface DriftDeployersExtensionPoint {
  /** Each kind can have one deployer. */
  addDeployer(deployer: DriftDeployer): void;
}

/**
 * Lets a module sync and pause the targets of its source.
 *
 * @public
 */
export const driftDeployersExtensionPoint =
  createExtensionPoint<DriftDeployersExtensionPoint>({ id: 'drift.deployers' });
