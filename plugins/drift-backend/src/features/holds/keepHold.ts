import { CannotWrite, messageOf } from 'backstage-plugin-drift-engine';
import type { Hold, HoldObstacle } from 'backstage-plugin-drift-node';
import { isAmong, isOn } from '../../model/holds/edits';
import type { StoredHold } from '../../model/holds/hold';
import {
  type WantedHold,
  holdRefusal,
  isWider,
} from '../../model/holds/wanted';
import { MINUTE_MS, shift } from '../../util/durations';
import type { HoldWriter } from './HoldWriter';

// Each write that is refused is journalled, so those waits grow.
const FIRST_WAIT_MS = 30_000;
const LONGEST_WAIT_MS = 15 * MINUTE_MS;

const LIFTED =
  'Somebody or something has removed its hold. Renew the exception to put it back';
const NOT_APPROVED =
  'Only a wider hold would last, and the approval did not cover that. Renew the exception to allow it';

export const isWaiting = ({ failure }: StoredHold, now: string) =>
  failure !== undefined && failure.retryAt > now;

export function failureAfter(
  { failure }: StoredHold,
  error: unknown,
  now: string,
) {
  const last = error instanceof CannotWrite && failure?.waitMs;
  const waitMs = last ? Math.min(2 * last, LONGEST_WAIT_MS) : FIRST_WAIT_MS;
  return { reason: messageOf(error), waitMs, retryAt: shift(now, waitMs) };
}

/** Someone else wrote to the object between the read and the write. */
export const isRace = (error: unknown) =>
  error instanceof CannotWrite && error.why === 'changed';

/** Whoever took an edit away may have meant to, and what they set is not Drift's to change. */
async function hasBeenLifted({ hold, objects }: HoldWriter): Promise<boolean> {
  const confirmed = hold.edits.filter(({ isConfirmed }) => isConfirmed);
  for (const edit of await objects.lacking(confirmed)) {
    const live = await objects.read(edit.resource);
    if (live && isOn(live, edit)) return true;
  }
  return Boolean(hold.isLifted);
}

/** Keeps the narrowest hold that is allowed and lasts, or stores why there is none. `halt` is why nothing may be written. */
export async function keepHold(
  writer: HoldWriter,
  wanted: WantedHold,
  { now, halt }: { now: string; halt?: string },
): Promise<void> {
  const { exception, scope } = wanted;
  const { objects } = writer;
  const before = writer.hold;
  const isLifted = await hasBeenLifted(writer);
  const plan = await objects.plan(scope, [...before.edits, ...writer.beside]);
  const { widerHold } = exception;
  const unapproved =
    widerHold && !widerHold.reach ? widerHold.message : NOT_APPROVED;
  const options = plan.map((option): Hold | HoldObstacle => {
    if ('reason' in option || !option.edits.length) return option;
    if (isLifted) return { reason: LIFTED };
    const isAllowed =
      !isWider(wanted, option.reach) || option.reach === widerHold?.reach;
    return isAllowed
      ? option
      : { reason: holdRefusal(wanted, option) ?? unapproved };
  });
  const holds = options.filter(option => 'edits' in option);
  const pause = halt ?? (isWaiting(before, now) ? before.failure?.reason : '');

  let failure = before.failure;
  const attempt = async (hold: Hold): Promise<HoldObstacle | undefined> => {
    const needsWrite = (await objects.lacking(hold.edits)).length > 0;
    const reason = needsWrite && (holdRefusal(wanted, hold) ?? pause);
    if (reason) return { reason };
    try {
      await writer.apply(hold.edits, exception.requestedBy);
      if (hold.edits.length) failure = undefined;
      return undefined;
    } catch (error) {
      if (!(error instanceof CannotWrite) || isRace(error)) throw error;
      failure = failureAfter(before, error, now);
      return { reason: error.message };
    }
  };

  // One that stands is kept, or a narrower one that has failed would be tried each time.
  const standing = [];
  for (const hold of holds)
    if (hold.edits.length && !(await objects.lacking(hold.edits)).length)
      standing.push(hold);
  const obstacles: HoldObstacle[] = [];
  let held: Hold | undefined;
  for (const option of [...standing, ...options]) {
    const obstacle = 'reason' in option ? option : await attempt(option);
    if (!obstacle) {
      held = option as Hold;
      break;
    }
    obstacles.push(obstacle);
  }

  await writer.store({
    isLifted,
    failure,
    held: held && {
      reach: held.reach,
      remark: held.remark,
      notYet: held.notYet,
    },
    obstacle: held
      ? undefined
      : summarize(isLifted ? [{ reason: LIFTED }] : obstacles),
  });
  if (pause) return;
  // Part of a hold is better than none.
  const useful = (held ? [held] : holds).flatMap(({ edits }) => edits);
  await writer.undoAllBut(
    writer.hold.edits.filter(edit => edit.isConfirmed && isAmong(useful, edit)),
  );
}

function summarize(obstacles: HoldObstacle[]): HoldObstacle {
  const reasons = obstacles.map(({ reason }) => reason.replace(/\.$/, ''));
  return {
    reason: [...new Set(reasons)].join('. '),
    snippet: obstacles.find(({ snippet }) => snippet !== undefined)?.snippet,
  };
}
