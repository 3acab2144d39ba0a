import { isDeepStrictEqual } from 'node:util';
import { type Health, unknown } from '../health/status';
import type { HealthScript } from '../healthScripts/HealthScript';
import type { ScriptRunner } from '../healthScripts/ScriptRunner';
import type { Manifest } from '../model/manifest';

/** How long the verdict on an object's last state stands in, which keeps the page from flickering. */
const GRACE_MS = 5000;
/** A script may read the clock, or have failed by chance. */
const LIFETIME_MS = 60_000;

interface Answer {
  script: HealthScript;
  live: Manifest;
  health?: Health;
  at: number;
}

/** One object's verdict by a script, asked for again when either changes. */
export class ScriptVerdict {
  pending?: Promise<void>;
  private answer?: Answer;
  private askedAt = 0;

  constructor(
    private readonly runner: ScriptRunner,
    private readonly onChange: () => void,
  ) {}

  of(script: HealthScript, live: Manifest): Health | undefined {
    const { answer } = this;
    const isCurrent =
      answer?.live === live && isDeepStrictEqual(answer.script, script);
    if (!isCurrent || Date.now() - answer.at > LIFETIME_MS)
      this.pending ??= this.ask(script, live);
    return isCurrent || (answer && Date.now() - this.askedAt < GRACE_MS)
      ? answer.health
      : unknown(`Waiting for the health check in ${script.origin}`);
  }

  private async ask(script: HealthScript, live: Manifest): Promise<void> {
    this.askedAt = Date.now();
    const graceEnds = setTimeout(this.onChange, GRACE_MS + 100).unref();
    const health = await this.runner.judge([script], live);
    clearTimeout(graceEnds);
    this.answer = { script, live, health, at: Date.now() };
    this.pending = undefined;
    this.onChange();
  }
}
