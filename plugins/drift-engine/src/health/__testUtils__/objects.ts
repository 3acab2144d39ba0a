import { assessHealth } from '../assessHealth';

export const now = new Date('2030-01-01T12:00:00Z');

export function minutesAgo(minutes: number) {
  return new Date(now.getTime() - minutes * 60_000).toISOString();
}

/** Builds an object from `group/Kind` and its other fields. */
export function object(groupKind: string, { metadata = {}, ...fields } = {}) {
  const [kind, group] = groupKind.split('/').reverse();
  const apiVersion = group ? `${group}/v1` : 'v1';
  return { apiVersion, kind, metadata: { name: 'a', ...metadata }, ...fields };
}

/** Builds a condition from `Type=Status/Reason`. */
export function condition(text: string, fields = {}) {
  const [type, status, reason] = text.split(/[=/]/);
  return { type, status, reason, ...fields };
}

export function conditions(...texts: string[]) {
  return { conditions: texts.map(text => condition(text)) };
}

/** The health as one line, `Status: message`. */
export function healthOf(groupKind: string, fields = {}, options = {}) {
  const health = assessHealth(object(groupKind, fields), { now, ...options });
  return health && `${health.status}: ${health.message}`;
}
