import { setImmediate } from 'node:timers/promises';
import limitConcurrency from 'p-limit';

const throttle = limitConcurrency(4);

/** One render's turn in the slots that all targets share. */
export class RenderSlot {
  static async run<T>(render: (slot: RenderSlot) => Promise<T>): Promise<T> {
    const slot = new RenderSlot();
    await slot.take();
    try {
      return await render(slot);
    } finally {
      slot.hasEnded = true;
      slot.free?.();
    }
  }

  private free?: () => void;
  private takenAt = 0;
  private hasEnded = false;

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
    this.free();
    this.free = undefined;
    return answer.finally(() => this.take());
  }

  private async take(): Promise<void> {
    this.free = await new Promise<() => void>(
      taken => void throttle(() => new Promise<void>(free => taken(free))),
    );
    this.takenAt = Date.now();
    if (this.hasEnded) this.free();
  }
}
