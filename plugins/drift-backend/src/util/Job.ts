import { nextTurn } from './pacing';

/** Runs `work` one at a time. Requests that arrive during a run share one further run. */
export class Job {
  private running?: Promise<void>;
  private requested = false;

  constructor(
    private readonly work: () => Promise<void>,
    private readonly onError: (error: unknown) => void,
    private readonly lane: Parameters<typeof nextTurn>[0] = 'routine',
  ) {}

  request(): void {
    this.requested = true;
    this.running ??= this.drain();
  }

  async idle(): Promise<void> {
    await this.running;
  }

  private async drain(): Promise<void> {
    while (this.requested) {
      // Lets a burst of events arrive, and other plugins take their turn.
      await nextTurn(this.lane);
      this.requested = false;
      await this.work().catch(this.onError);
    }
    this.running = undefined;
  }
}
