import type { LoggerService } from '@backstage/backend-plugin-api';
import type { TargetProblem } from 'backstage-plugin-drift-common';
import { messageOf } from 'backstage-plugin-drift-engine';
import { LeaseLostError } from '../database/leases';
import { toProblem } from '../model/problems';
import { MINUTE_MS } from '../util/durations';

const QUIET_MS = MINUTE_MS;

/** When each cause was last logged. A database that is down fails every target, again and again. */
const recentCauses = new WeakMap<LoggerService, Map<string, number>>();

function isRepeat(logger: LoggerService, cause: string): boolean {
  const causes = recentCauses.get(logger) ?? new Map<string, number>();
  recentCauses.set(logger, causes);
  for (const [known, at] of causes) {
    if (Date.now() - at < QUIET_MS) break;
    causes.delete(known);
  }
  if (causes.has(cause)) return true;
  causes.set(cause, Date.now());
  return false;
}

/** Logs the failures of one task that no bad input explains. */
export class FailureLog {
  private muted = false;

  constructor(
    private readonly logger: LoggerService,
    private readonly task: string,
  ) {}

  /** Failures during a shutdown are expected, and not logged. */
  mute(): void {
    this.muted = true;
  }

  log(error: unknown): void {
    if (this.muted || error instanceof LeaseLostError) return;
    const cause = messageOf(error);
    if (!isRepeat(this.logger, cause))
      this.logger.error(
        `Could not ${this.task}: ${cause}`,
        error instanceof Error ? error : undefined,
      );
  }

  /** What the card says about an error. */
  explain(error: unknown): TargetProblem {
    const problem = toProblem(error);
    if (!problem) this.log(error);
    return (
      problem ?? {
        type: 'source',
        message:
          "The check failed unexpectedly; the backend's log has the cause",
      }
    );
  }
}
