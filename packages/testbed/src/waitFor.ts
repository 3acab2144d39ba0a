import { setTimeout as sleep } from 'node:timers/promises';

/** Repeats `attempt` until it stops throwing; at the deadline, throws its last error. */
export async function waitFor<T>(
  attempt: () => T | Promise<T>,
  {
    timeoutMs = 30_000,
    intervalMs = 100,
    abortIf,
  }: { timeoutMs?: number; intervalMs?: number; abortIf?: () => void } = {},
): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    abortIf?.();
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(intervalMs);
  }
}
