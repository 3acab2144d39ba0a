import {
  type Json,
  type JsonMap,
  type Manifest,
  canonicalText,
  get,
} from 'backstage-plugin-drift-engine';
import type { HoldPlan, ObjectPatch } from './deployers';

/**
 * For a deployer: one field that pauses a whole deployment. Null stands for its absence, as in a merge patch.
 *
 * @public
 */
export class PauseField {
  constructor(
    private readonly path: string[],
    private readonly paused: Json,
    private readonly manager?: string,
  ) {}

  isPaused(live: Manifest): boolean {
    return this.valueIn(live) === this.paused;
  }

  pause(live: Manifest): HoldPlan {
    return {
      state: 'ready',
      write: this.setTo(live, this.paused),
      // Databases hold pauses in this form, so it must stay readable.
      saved: { uid: live.metadata.uid ?? null, value: this.valueIn(live) },
    };
  }

  /** Undefined if the object has been deleted, made anew or resumed: its value is then not ours. */
  restore(
    live: Manifest | undefined,
    { uid, value = null }: JsonMap,
  ): ObjectPatch | undefined {
    return live &&
      canonicalText(live.metadata.uid) === canonicalText(uid) &&
      this.isPaused(live)
      ? this.setTo(live, value)
      : undefined;
  }

  private valueIn(live: Manifest): Json {
    return get(live, ...this.path) ?? null;
  }

  private setTo(live: Manifest, value: Json): ObjectPatch {
    const patch = this.path.reduceRight<Json>(
      (inner, key) => ({ [key]: inner }),
      value,
    ) as JsonMap;
    return { live, patch, manager: this.manager };
  }
}
