import { type Json, get, getString, isEmpty, isMap } from '../../model/json';
import type { Manifest } from '../../model/manifest';
import { secondsSince } from '../fields';
import { progressing, unknown, type Health } from '../status';
import { readSuspension } from './suspension';

const PATIENCE_MINUTES = 10;

const isBlank = (value: Json | undefined) =>
  value === undefined || value === '' || isEmpty(value);

/** Whether the status is absent, or only a skeleton such as `conditions: []`. */
export function isStatusBlank(live: Manifest): boolean {
  const status = get(live, 'status');
  return isMap(status) ? Object.values(status).every(isBlank) : isBlank(status);
}

/** Judges a custom resource whose status is blank. */
export function readAbsentStatus(
  live: Manifest,
  now: Date,
  hasStatus: boolean | undefined,
): Health | undefined {
  // Without the schema, a spec is the best sign that a controller will answer.
  const expectsStatus =
    hasStatus ?? (get(live, 'spec') ?? get(live, 'status')) !== undefined;
  if (!expectsStatus) return undefined;
  const suspension = readSuspension(live);
  if (suspension) return suspension;
  // Age counts only with a cluster at hand: a saved file may be of any age.
  const age = secondsSince(
    getString(live, 'metadata', 'creationTimestamp'),
    now,
  );
  return hasStatus && age > PATIENCE_MINUTES * 60
    ? unknown(
        `No status after more than ${PATIENCE_MINUTES} minutes; is its controller running?`,
      )
    : progressing('Waiting for a controller to report a status');
}
