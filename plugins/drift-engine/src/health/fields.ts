import { get, getString, type Json } from '../model/json';
import type { Manifest } from '../model/manifest';
import { progressing, type Health } from './status';

/** Also reads digits in a string, as some operators store their numbers. */
export function getNumber(
  value: Json | undefined,
  ...keys: string[]
): number | undefined {
  const found = get(value, ...keys);
  if (typeof found === 'number') return found;
  if (typeof found === 'bigint') return Number(found);
  return typeof found === 'string' && /^\d+$/.test(found)
    ? Number(found)
    : undefined;
}

/** A counter in the status, where zero is usually left out. */
export function statusCount(live: Manifest, ...keys: string[]): number {
  return getNumber(live, 'status', ...keys) ?? 0;
}

export function wantedReplicas(live: Manifest): number {
  return getNumber(live, 'spec', 'replicas') ?? 1;
}

export function secondsSince(time: string | undefined, now: Date): number {
  const since = Date.parse(time ?? '');
  return Number.isNaN(since) ? 0 : (now.getTime() - since) / 1000;
}

/** Waits while `observed` is behind the object, since its status describes an older spec. */
export function awaitGeneration(
  live: Manifest,
  observed = getNumber(live, 'status', 'observedGeneration'),
): Health | undefined {
  const generation = getNumber(live, 'metadata', 'generation');
  if (observed === undefined || generation === undefined) return undefined;
  return observed < generation
    ? progressing(`Waiting for the controller to see generation ${generation}`)
    : undefined;
}

/** Waits while `count` is below `wanted`; `state` is a word such as "ready". */
export function awaitPods(
  count: number,
  wanted: number,
  state: string,
): Health | undefined {
  return count < wanted
    ? progressing(`Waiting for pods: ${count} of ${wanted} ${state}`)
    : undefined;
}

export function withDetail(summary: string, detail?: string): string {
  const text = detail?.trim();
  return text && text !== summary ? `${summary}: ${text}` : summary;
}

const EXPLANATION_FIELDS = [
  'message',
  'errorMessage',
  'failureMessage',
  'phaseReason',
  'reason',
  'description',
];

/** The controller's own words for the state that `holder` reports. */
export function explanationIn(holder: Json | undefined): string | undefined {
  return EXPLANATION_FIELDS.map(key => getString(holder, key)).find(Boolean);
}
