import { isMap } from '../model/json';
import { groupKindOf, groupOf, type Manifest } from '../model/manifest';
import {
  isHealthStatus,
  unknown,
  type Health,
  type HealthCheck,
} from './status';

/** The first answer of the checks for this kind. A faulty check spoils only its own objects. */
export function runChecks(
  live: Manifest,
  checks: readonly HealthCheck[],
  now: Date,
): Health | undefined {
  const group = groupOf(live.apiVersion);
  for (const check of checks) {
    if (check.group !== group || check.kind !== live.kind) continue;
    try {
      // The original is shared with the comparison, so a check must not reach it.
      const result: unknown = check.check(structuredClone(live), { now });
      if (result !== undefined) return validated(result);
    } catch (error) {
      const cause = isMap(error) ? error.message : error;
      return unknown(
        `The health check for ${groupKindOf(live)} failed: ${
          typeof cause === 'string' ? cause : 'it threw without a message'
        }`,
      );
    }
  }
  return undefined;
}

function validated(result: unknown): Health {
  if (isMap(result) && typeof result.then === 'function') {
    // Nobody awaits it, and an unhandled rejection would end the process.
    Promise.resolve(result).catch(() => {});
    throw new Error('it returned a promise, but checks are synchronous');
  }
  if (!isMap(result) || !isHealthStatus(result.status)) {
    throw new Error('it returned no valid status');
  }
  if (typeof result.message !== 'string') {
    throw new Error('it returned no message');
  }
  return { status: result.status, message: result.message || result.status };
}
