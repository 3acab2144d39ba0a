import { type Json, get, isMap } from '../../model/json';
import type { Manifest } from '../../model/manifest';
import { conditionsIn } from '../conditions';
import { conditionSigns } from './conditionSigns';
import { findShortfalls } from './shortfalls';
import type { Sign } from './signs';
import { isOfOtherTime, meaningOf, wordsOf } from './vocabulary';

const DEEPEST = 5;
const STATE = /^(health|phase|result|state|status)$/;
const GOAL =
  /^(applied|available|healthy|ready|succeeded|success|synced|valid)$/;
const FAULT =
  /^(degraded|errors?|failed|failures?|invalid|unavailable|unhealthy)$/;

/** The field's name says how to read it: as a flag, a count, a list of faults or a state. */
function isTroubling(key: string, value: Json | undefined): boolean {
  const words = wordsOf(key);
  const last = words.at(-1) ?? '';
  if (value === false) return GOAL.test(last);
  if (typeof value === 'string')
    return STATE.test(last)
      ? /^\w*warn(ing)?$/i.test(value) ||
          ['failure', 'absence'].includes(meaningOf(value) ?? '')
      : /^(degraded|failed|unhealthy)$/i.test(value);
  const amount = Array.isArray(value)
    ? value.length
    : Number(!isMap(value) && value);
  return amount > 0 && words.some(word => FAULT.test(word));
}

function findDoubts(
  live: Manifest,
  holder: Json | undefined,
  path: string[],
): string[] {
  if (Array.isArray(holder))
    return holder.flatMap(item => findDoubts(live, item, path));
  if (!isMap(holder) || path.length > DEEPEST) return [];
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
    return `${field.join('.')} is ${Array.isArray(value) ? 'not empty' : value}`;
  });
  return [
    ...troubles,
    ...findShortfalls(holder).map(text => `${path.join('.')}.${text}`),
  ];
}

/** A failed part proves no failure of the whole, but it rules out Healthy. */
export function partDoubts(live: Manifest): Sign[] {
  return findDoubts(live, get(live, 'status'), ['status']).map(message => ({
    verdict: 'doubtful',
    weight: 'detail',
    message,
  }));
}
