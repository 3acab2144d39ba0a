const TIMEOUT_MS = 8_000;
/** Keeps a storm of signals from becoming a storm of requests. */
const BURST_GAP_MS = 200;

interface PollerOptions<Value> {
  load(signal: AbortSignal): Promise<Value>;
  onValue(value: Value): void;
  onError(error: unknown): void;
  /** Milliseconds until the next load, given the latest value that loaded. */
  nextDelay(value: Value | undefined): number;
}

export interface Poller {
  /** Loads at once, or once more after the load that is under way. */
  refresh(): void;
  stop(): void;
}

/** Runs one load at a time, so an old answer can never replace a newer one. */
export function startPoller<Value>(options: PollerOptions<Value>): Poller {
  let running: AbortController | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let latest: Value | undefined;
  let coolingDown = false;
  let outdated = false;
  let stopped = false;

  function loadInTime(controller: AbortController) {
    return new Promise<Value>((resolve, reject) => {
      timer = setTimeout(() => {
        reject(
          new Error(
            `The backend did not answer within ${TIMEOUT_MS / 1000} seconds.`,
          ),
        );
        controller.abort();
      }, TIMEOUT_MS);
      options.load(controller.signal).then(resolve, reject);
    });
  }

  async function run() {
    clearTimeout(timer);
    outdated = false;
    running = new AbortController();
    const [result] = await Promise.allSettled([loadInTime(running)]);
    if (stopped) return;

    clearTimeout(timer);
    running = undefined;
    if (result.status === 'fulfilled') {
      latest = result.value;
      options.onValue(result.value);
    } else {
      options.onError(result.reason);
    }
    coolingDown = outdated;
    timer = setTimeout(
      run,
      outdated ? BURST_GAP_MS : options.nextDelay(latest),
    );
  }

  run();
  return {
    refresh() {
      if (running || coolingDown) outdated = true;
      else if (!stopped) run();
    },
    stop() {
      stopped = true;
      clearTimeout(timer);
      running?.abort();
    },
  };
}
