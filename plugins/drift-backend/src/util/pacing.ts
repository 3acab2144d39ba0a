const queues = {
  urgent: [] as Array<() => void>,
  routine: [] as Array<() => void>,
};
let isRunning = false;

function giveTurn(): void {
  const next = queues.urgent.shift() ?? queues.routine.shift();
  isRunning = next !== undefined;
  if (!next) return;
  next();
  setImmediate(giveTurn);
}

/**
 * Resolves for one caller in each round of the event loop. Thousands of targets wait on the same
 * fetch or list, and going on all at once would stall every plugin in the process.
 */
export function nextTurn(lane: keyof typeof queues = 'routine'): Promise<void> {
  return new Promise(resolve => {
    queues[lane].push(resolve);
    if (!isRunning) setImmediate(giveTurn);
    isRunning = true;
  });
}

/** Whether `work` succeeds or fails in that time. It goes on either way. */
export function endsWithin(
  work: Promise<unknown>,
  ms: number,
): Promise<boolean> {
  return new Promise(resolve => {
    const timer = setTimeout(resolve, ms, false).unref();
    const end = () => {
      clearTimeout(timer);
      resolve(true);
    };
    work.then(end, end);
  });
}
