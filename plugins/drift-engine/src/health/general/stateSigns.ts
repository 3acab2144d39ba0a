import { get, getString, isMap, type Json } from '../../model/json';
import type { Manifest } from '../../model/manifest';
import { explanationIn, withDetail } from '../fields';
import type { Sign, Verdict } from './signs';
import {
  isOfOtherTime,
  isOneOffTask,
  meaningOf,
  type Meaning,
} from './vocabulary';

const SUMMARY_FIELD = /^(compliant|health|phase|state|status)$/;
const PART_FIELD = /[a-z](Phase|State|Status|Health)$/;

const VERDICTS: Record<Meaning, Verdict> = {
  failure: 'failed',
  pause: 'paused',
  work: 'working',
  absence: 'unmet',
  success: 'good',
};

function judge(word: string, kind: string): Verdict | undefined {
  if (/^running$/i.test(word) && isOneOffTask(kind)) return 'working';
  if (/^(unknown|warn(ing)?)$/i.test(word)) return 'doubtful';
  const meaning = meaningOf(word);
  return meaning && VERDICTS[meaning];
}

export function stateSignsIn(
  holder: Json | undefined,
  path: string[],
  kind: string,
): Sign[] {
  const entries = Object.entries(isMap(holder) ? holder : {});
  return entries.flatMap(([key, value]): Sign | Sign[] => {
    const isState = SUMMARY_FIELD.test(key) || PART_FIELD.test(key);
    if (!isState || isOfOtherTime(key)) return [];
    const field = [...path, key];
    if (isMap(value))
      return path.length < 2 ? stateSignsIn(value, field, kind) : [];
    if (typeof value !== 'string' || !value) return [];
    const isSummary = field.every(name => SUMMARY_FIELD.test(name));
    const verdict = judge(value, kind);
    const message = withDetail(
      `${field.join('.')} is ${value}`,
      explanationIn(holder),
    );
    if (verdict) {
      return { verdict, weight: isSummary ? 'summary' : 'detail', message };
    }
    return isSummary ? { verdict: 'doubtful', weight: 'hint', message } : [];
  });
}

/** Reads words such as `status.phase`, `status.jobState` and `status.health.status`. */
export function stateSigns(live: Manifest): Sign[] {
  const word = getString(live, 'status');
  return word
    ? stateSignsIn({ status: word }, [], live.kind)
    : stateSignsIn(get(live, 'status'), ['status'], live.kind);
}
