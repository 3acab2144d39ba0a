import { get, isMap, type Json } from '../../model/json';
import type { Manifest } from '../../model/manifest';
import { conditionsIn } from '../conditions';
import { conditionSigns } from './conditionSigns';
import type { Sign } from './signs';
import { stateSignsIn } from './stateSigns';
import { isOfOtherTime } from './vocabulary';

const DEEPEST = 3;

function signsOfPart(
  live: Manifest,
  part: Json | undefined,
  path: string[],
): Sign[] {
  const where = path.join('.');
  const own = [
    ...conditionSigns(live, conditionsIn(part)).map(sign => ({
      ...sign,
      message: `${where}: ${sign.message}`,
    })),
    ...stateSignsIn(part, path, live.kind),
  ];
  return own.length > 0 ? own : signsWithin(live, part, path);
}

function signsWithin(
  live: Manifest,
  holder: Json | undefined,
  path: string[],
): Sign[] {
  const nested = Object.entries(isMap(holder) ? holder : {}).filter(
    ([, value]) => isMap(value) || Array.isArray(value),
  );
  if (nested.length !== 1 || path.length >= DEEPEST) return [];
  const [[key, value]] = nested;
  if (key === 'conditions' || key.startsWith('last') || isOfOtherTime(key))
    return [];
  const field = [...path, key];
  const signs = [value].flat().map(part => signsOfPart(live, part, field));
  const isComplete = signs.every(ofPart => ofPart.length > 0);
  // A part that says nothing may be the broken one. A good summary speaks only for its own part.
  return signs
    .flat()
    .filter(({ verdict }) => isComplete || verdict !== 'good')
    .map(sign => ({ ...sign, weight: 'detail' }));
}

/** Reads through a status that only wraps one part or one list, as a Route's does its `ingress`. */
export function wrappedSigns(live: Manifest): Sign[] {
  return signsWithin(live, get(live, 'status'), ['status']);
}
