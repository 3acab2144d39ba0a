import limitConcurrency from 'p-limit';
import { type Health, unknown } from '../health/status';
import { messageOf } from '../model/errors';
import { type Manifest, groupKindOf } from '../model/manifest';
import { runCel } from './cel';
import { type HealthScript, findScript } from './HealthScript';
import { runLua } from './lua';
import { LimitExceeded } from './Sandbox';

const LONGEST_MESSAGE = 16_384;
const MOST_OVERRUNS = 3;
const OVERRUNS_COUNT_FOR_MS = 60_000;

/** A cut could leave half of a secret, which the masking would miss. */
const bounded = (message: string) =>
  message.length > LONGEST_MESSAGE
    ? `a message of more than ${LONGEST_MESSAGE} characters`
    : message;

/**
 * Runs the scripts of one target. It queues one at a time, so that targets take turns in the
 * sandboxes, and rests a script that keeps exceeding the limits.
 *
 * @public
 */
export class ScriptRunner {
  private readonly inTurn = limitConcurrency(1);
  private overruns: Array<{ origin: string; at: number; error: Error }> = [];

  /** Undefined if no script is for the object's kind, or that one has nothing to say. */
  async judge(
    scripts: readonly HealthScript[],
    live: Manifest,
  ): Promise<Health | undefined> {
    const script = findScript(scripts, groupKindOf(live));
    if (!script) return undefined;
    try {
      const health = await this.inTurn(() => this.run(script, live));
      return health && { ...health, message: bounded(health.message) };
    } catch (error) {
      return unknown(
        `The health check in ${script.origin} failed: ${bounded(messageOf(error))}`,
      );
    }
  }

  /** Drops what has not begun. Its promises never settle. */
  close(): void {
    this.inTurn.clearQueue();
  }

  private async run(script: HealthScript, live: Manifest) {
    const { origin } = script;
    this.overruns = this.overruns.filter(
      ({ at }) => Date.now() - at < OVERRUNS_COUNT_FOR_MS,
    );
    const own = this.overruns.filter(overrun => overrun.origin === origin);
    if (own.length >= MOST_OVERRUNS) throw own[0].error;
    try {
      return await ('lua' in script
        ? runLua(script.lua, live)
        : runCel(script.cel, live));
    } catch (error) {
      if (error instanceof LimitExceeded)
        this.overruns.push({ origin, at: Date.now(), error });
      throw error;
    }
  }
}
