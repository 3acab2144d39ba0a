import { type Json, get, isMap } from '../../model/json';
import type { Manifest } from '../../model/manifest';
import { conditionsIn } from '../conditions';
import { conditionSigns } from './conditionSigns';
import { findShortfalls } from './shortfalls';
import type { Sign } from './signs';
import { isOfOtherTime, isUneasy, meaningOf, wordsOf } from './vocabulary';

const DEEPEST = 5;
const STATE_WORDS = [
  'condition',
  'health',
  'phase',
  'reason',
  'result',
  'state',
  'status',
];
const GOALS = [
  'applied',
  'available',
  'connected',
  'compliant',
  'healthy',
  'pass',
  'passed',
  'ready',
  'succeeded',
  'success',
  'successful',
  'synced',
  'valid',
];
const FAULTS =
  /^(conflicts?|degraded|denied|errors?|exhaust(ed|ions?)|failed|failing|failures?|faulted|faults?|invalid|missing|offline|rejected|unavailable|unhealthy|unreachable|unready|violations?)$/;
/** A state word such as `Failed` or `NOT_READY`, whatever its field is called. */
const ONE_WORD = /^[A-Z][A-Za-z_]*$/;

function isTroubling(key: string, value: Json | undefined): boolean {
  const words = wordsOf(key);
  const last = words.at(-1) ?? '';
  if (value === false) return GOALS.includes(last);
  if (value === true || typeof value === 'number')
    return Number(value) > 0 && words.some(word => FAULTS.test(word));
  if (Array.isArray(value) || isMap(value))
    return FAULTS.test(last) && Object.values(value).some(Boolean);
  if (typeof value !== 'string' || !value) return false;
  if (FAULTS.test(last)) return !/^(0|false|none)$/i.test(value);
  if (GOALS.includes(last)) return /^false$/i.test(value);
  if (last === 'message') return meaningOf(value) === 'failure';
  const isBad = ['failure', 'absence'].includes(meaningOf(value) ?? '');
  if (STATE_WORDS.includes(last))
    return isBad || isUneasy(value) || /^(pending|waiting)$/i.test(value);
  const isState = ONE_WORD.test(value) ? isBad : FAULTS.test(value);
  return isState && !/^(kind|level|name|policy|type)$/.test(last);
}

function findDoubts(
  live: Manifest,
  holder: Json | undefined,
  path: string[],
): string[] {
  if (Array.isArray(holder))
    return holder.flatMap(item => findDoubts(live, item, path));
  if (!isMap(holder) || path.length > DEEPEST) return [];
  const shortfalls = findShortfalls(holder).map(
    text => `${path.join('.')}.${text}`,
  );
  const troubles = Object.entries(holder).flatMap(([key, value]) => {
    const field = [...path, key];
    if (isOfOtherTime(key)) return [];
    if (key === 'conditions') {
      // The object's own conditions and the Gateway API's lists are weighed elsewhere.
      const isWeighed =
        path.length === 1 || /^(ancestors|listeners|parents)$/.test(path[1]);
      const signs = isWeighed ? [] : conditionSigns(live, conditionsIn(holder));
      return signs
        .filter(({ verdict }) => verdict === 'failed' || verdict === 'unmet')
        .map(({ message }) => `${path.join('.')}: ${message}`);
    }
    if (!isTroubling(key, value)) return findDoubts(live, value, field);
    return `${field.join('.')} is ${typeof value === 'object' ? 'not empty' : value}`;
  });
  return [...troubles, ...shortfalls];
}

/** Trouble anywhere in a status proves no failure of the whole, but it rules out Healthy. */
export function doubtSigns(live: Manifest): Sign[] {
  return findDoubts(live, get(live, 'status'), ['status']).map(message => ({
    verdict: 'doubtful',
    weight: 'detail',
    message,
  }));
}
