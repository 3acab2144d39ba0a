import {
  type HealthStatus,
  HEALTH_ORDER,
} from 'backstage-plugin-drift-common/model';
import type { Manifest } from '../model/manifest';

export type { HealthStatus };

/** @public */
export interface Health {
  status: HealthStatus;
  /** What is wrong or awaited. */
  message: string;
}

/**
 * Judges one kind in place of the engine's own rule.
 *
 * @public
 */
export interface HealthCheck {
  /** The API group; empty for the core group. */
  group: string;
  kind: string;
  /** Returns `undefined` to leave the object to the next check or rule. */
  check(live: Manifest, context: { now: Date }): Health | undefined;
}

/** Returns `undefined` to leave the object to the general reading. */
export type Rule = (live: Manifest, now: Date) => Health | undefined;

/** Keyed by `group/Kind`, or by `group/*` for a whole group. */
export type Rules = Record<string, Rule>;

export function isHealthStatus(value: unknown): value is HealthStatus {
  return HEALTH_ORDER.some(status => status === value);
}

/**
 * The first item with the worst status.
 *
 * @public
 */
export function worstHealth<T extends { status: HealthStatus }>(
  items: Iterable<T>,
): T | undefined {
  const rank = (item: T) => HEALTH_ORDER.indexOf(item.status);
  let worst: T | undefined;
  for (const item of items) {
    if (!worst || rank(item) < rank(worst)) worst = item;
  }
  return worst;
}

function withStatus(status: HealthStatus) {
  return (message: string): Health => ({ status, message });
}

export const healthy = withStatus('Healthy');
export const suspended = withStatus('Suspended');
export const progressing = withStatus('Progressing');
export const degraded = withStatus('Degraded');
export const unknown = withStatus('Unknown');
