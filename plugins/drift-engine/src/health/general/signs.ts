import type { Health, HealthStatus } from '../status';

/** `unmet` is a goal not reached, with no word on whether it failed or is under way. */
export type Verdict =
  'failed' | 'paused' | 'working' | 'unmet' | 'doubtful' | 'good';

/** What one condition or field says of its object. */
export interface Sign {
  verdict: Verdict;
  /** Whether it speaks for the whole object. */
  isSummary: boolean;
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
  const summaries = signs.filter(sign => sign.isSummary);
  const isWellOverall =
    summaries.length > 0 && summaries.every(sign => sign.verdict === 'good');
  // Optional features leave conditions false on objects that work.
  const details = signs.filter(
    sign => !sign.isSummary && !(isWellOverall && sign.verdict === 'unmet'),
  );
  const ranked = [...summaries, ...details];
  for (const [verdict, status] of STRONGEST_FIRST) {
    const sign = ranked.find(candidate => candidate.verdict === verdict);
    if (sign) return { status, message: sign.message };
  }
  return undefined;
}
