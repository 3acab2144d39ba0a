export interface Service {
  /** Aborted once the program has begun to stop. */
  signal: AbortSignal;
  /** The steps run in reverse order. */
  atStop(step: () => Promise<void>): void;
  stop(error?: unknown): Promise<void>;
}

/** Runs a program until it fails or a signal ends it. */
export function runService(main: (service: Service) => Promise<void>): void {
  const stopping = new AbortController();
  const steps: Array<() => Promise<void>> = [];

  async function stop(error?: unknown): Promise<void> {
    if (stopping.signal.aborted) return;
    stopping.abort();
    if (error) console.error(error instanceof Error ? error.message : error);
    for (const step of [...steps]) await step();
    // Exiting also kills whatever was still starting.
    process.exit(error ? 1 : 0);
  }

  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => stop());
  main({
    signal: stopping.signal,
    atStop: step => steps.unshift(step),
    stop,
  }).catch(stop);
}
