import { setTimeout as sleep } from 'node:timers/promises';

const PAUSE_MS = { shortest: 100, longest: 500 };

/**
 * Repeats `attempt` until it stops throwing; at the deadline, throws its last error. Without
 * `intervalMs` the pauses grow, so that the asking does not slow what it waits for.
 */
export async function waitFor<T>(
  attempt: () => T | Promise<T>,
  {
    timeoutMs = 30_000,
    intervalMs,
    abortIf,
  }: { timeoutMs?: number; intervalMs?: number; abortIf?: () => void } = {},
): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (let pause = PAUSE_MS.shortest; ; pause *= 1.5) {
    abortIf?.();
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(intervalMs ?? Math.min(pause, PAUSE_MS.longest));
  }
}
