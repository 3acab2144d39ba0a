import { setImmediate } from 'node:timers/promises';

const LONGEST_TURN_MS = 10;
let turnEndsAt = 0;

/**
 * Lets the rest of the process run, between the steps of a long synchronous job. Checkouts and
 * scratch folders are read in such steps: the thread pool costs several times the read itself.
 */
export async function giveWay(): Promise<void> {
  if (performance.now() < turnEndsAt) return;
  await setImmediate();
  turnEndsAt = performance.now() + LONGEST_TURN_MS;
}
