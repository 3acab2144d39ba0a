import type { Config } from '@backstage/config';
import { DAY_MS, MINUTE_MS, readDuration } from '../../util/durations';

export interface Timing {
  /** Changes that follow each other within this are one burst. */
  burstWindowMs: number;
  /** How long a message waits for the audit event that names its author. */
  authorWaitMs: number;
  gitChangeGraceMs: number;
  expiryNoticeMs: number;
}

export function readTiming(config: Config): Timing {
  const duration = (key: string) =>
    readDuration(config, `drift.notifications.${key}`);
  return {
    burstWindowMs: duration('burstWindow') ?? 10_000,
    // An API server holds events back for up to 30 seconds by default.
    authorWaitMs: duration('authorWait') ?? 45_000,
    gitChangeGraceMs: duration('gitChangeGrace') ?? 15 * MINUTE_MS,
    expiryNoticeMs: duration('expiryNotice') ?? 3 * DAY_MS,
  };
}
