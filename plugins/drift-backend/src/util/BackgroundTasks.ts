/** Work that its starter does not wait for, so that a slow piece delays no other. One per key at a time. */
export class BackgroundTasks {
  private readonly running = new Map<string, Promise<void>>();

  constructor(private readonly onError: (error: unknown) => void) {}

  /** Those under way now. What is read about them from here on may be out of date. */
  keys(): Set<string> {
    return new Set(this.running.keys());
  }

  start(key: string, work: () => Promise<void>): void {
    if (this.running.has(key)) return;
    const task = work()
      .catch(this.onError)
      .finally(() => this.running.delete(key));
    this.running.set(key, task);
  }

  async idle(): Promise<void> {
    await Promise.all(this.running.values());
  }
}
