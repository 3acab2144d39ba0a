import { get, getString } from '../model/json';
import type { Manifest } from '../model/manifest';
import { explanationIn, withDetail } from './fields';
import {
  isHealthStatus,
  progressing,
  unknown,
  type Health,
  type HealthStatus,
} from './status';

export type Phases = Partial<Record<HealthStatus, readonly string[]>>;

/** Judges the word at `status.<path>` by a kind's documented list of them. */
export function readPhase(
  live: Manifest,
  phases: Phases,
  path = ['phase'],
): Health {
  const field = `status.${path.join('.')}`;
  const phase = getString(live, 'status', ...path);
  if (!phase) return progressing(`Waiting for the controller to set ${field}`);
  const [status] =
    Object.entries(phases).find(([, words]) => words.includes(phase)) ?? [];
  if (!isHealthStatus(status)) {
    return unknown(`${field} is ${phase}, which has no known meaning`);
  }
  const detail = explanationIn(get(live, 'status', ...path.slice(0, -1)));
  return { status, message: withDetail(`${field} is ${phase}`, detail) };
}
