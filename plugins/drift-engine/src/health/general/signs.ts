import type { Health, HealthStatus } from '../status';

/** `unmet` is a goal not reached, with no word on whether it failed or is under way. */
export type Verdict =
  'failed' | 'paused' | 'working' | 'unmet' | 'doubtful' | 'good';

/** What one condition or field says of its object. */
export interface Sign {
  verdict: Verdict;
  /** A summary speaks for the whole object; a hint yields to good summaries. */
  weight: 'summary' | 'detail' | 'hint';
  message: string;
}

const STRONGEST_FIRST: [Verdict, HealthStatus][] = [
  ['paused', 'Suspended'],
  ['failed', 'Degraded'],
  ['working', 'Progressing'],
  ['unmet', 'Degraded'],
  ['doubtful', 'Unknown'],
  ['good', 'Healthy'],
];

/** An object is Healthy only if some sign is good and none speaks against it. */
export function weighSigns(signs: Sign[]): Health | undefined {
  const weighing = (weight: Sign['weight']) =>
    signs.filter(sign => sign.weight === weight);
  const summaries = weighing('summary');
  const isWellOverall =
    summaries.length > 0 && summaries.every(sign => sign.verdict === 'good');
  const ranked = [
    ...summaries,
    ...weighing('detail'),
    ...(isWellOverall ? [] : weighing('hint')),
  ];
  for (const [verdict, status] of STRONGEST_FIRST) {
    const sign = ranked.find(candidate => candidate.verdict === verdict);
    if (sign) return { status, message: sign.message };
  }
  return undefined;
}
