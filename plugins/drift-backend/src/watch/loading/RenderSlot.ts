import { setImmediate } from 'node:timers/promises';
import limitConcurrency from 'p-limit';
import { memoize } from '../../util/memoize';

const throttle = limitConcurrency(4);
/** A render that takes longer goes on beside the slots, so that a chart that loops holds up no other. */
const PATIENCE_MS = 2000;
/** Half of the tools that may run at once, since many services may share the chart that loops. */
const shareOf = memoize(() => limitConcurrency(8));

/** Gives the function that leaves the place again. */
const placeIn = (queue: typeof throttle) =>
  new Promise<() => void>(
    taken => void queue(() => new Promise<void>(free => taken(free))),
  );

/** One render's turn in the slots that all targets share. */
export class RenderSlot {
  static async run<T>(
    owner: string,
    render: (slot: RenderSlot) => Promise<T>,
  ): Promise<T> {
    const slot = new RenderSlot(owner);
    await slot.take();
    try {
      return await render(slot);
    } finally {
      slot.hasEnded = true;
      slot.release();
    }
  }

  private free?: () => void;
  private freeShare?: () => void;
  private timer?: NodeJS.Timeout;
  private takenAt = 0;
  private hasEnded = false;

  private constructor(private readonly owner: string) {}

  /** Since it was last taken. */
  get heldMs(): number {
    return Date.now() - this.takenAt;
  }

  /** Lets another render have the slot while an answer is on its way. */
  async waitAside<T>(answer: Promise<T>): Promise<T> {
    const isAtHand = await Promise.race([
      answer.then(() => true),
      setImmediate(false),
    ]);
    if (isAtHand || !this.free) return answer;
    this.release();
    return answer.finally(() => this.take());
  }

  private async take(): Promise<void> {
    const freeShare = await placeIn(shareOf(this.owner));
    this.free = await placeIn(throttle);
    this.freeShare = freeShare;
    this.takenAt = Date.now();
    if (this.hasEnded) this.release();
    else this.timer = setTimeout(this.free, PATIENCE_MS);
  }

  private release(): void {
    clearTimeout(this.timer);
    this.free?.();
    this.freeShare?.();
    this.free = this.freeShare = undefined;
  }
}
