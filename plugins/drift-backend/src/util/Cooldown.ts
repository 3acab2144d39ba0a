/** Lets each key through once per period. */
export class Cooldown {
  /** In the order of their ends. */
  private readonly ends = new Map<string, number>();

  constructor(private readonly periodMs: number) {}

  /** The seconds left to wait. With none left, a new period starts. */
  take(key: string): number {
    const now = performance.now();
    for (const [other, end] of this.ends) {
      if (end > now) break;
      this.ends.delete(other);
    }
    const end = this.ends.get(key);
    if (end) return Math.ceil((end - now) / 1000);
    this.ends.set(key, now + this.periodMs);
    return 0;
  }
}
