import { type Condition, describeCondition } from '../conditions';
import type { Sign } from './signs';
import { isUneasy, meaningOf, meaningOfCondition } from './vocabulary';

/** These are false on an object that is merely idle, up to date or plain. */
const MAY_BE_FALSE = /(Active|Enabled|Running|(Update|Upgrade)s?Available)$/;

const isBad = (text: string) =>
  ['failure', 'absence'].includes(meaningOf(text) ?? '');

function isDoubtful({ type, status, reason, message }: Condition): boolean {
  const meaning = meaningOfCondition(type);
  const holds = status === 'True';
  // Operators warn of deprecated settings on objects that work.
  if (/Warnings?$/.test(type)) return false;
  if (isUneasy(type)) return holds;
  if (meaning === 'success')
    return holds
      ? isBad(reason) || isBad(message) || isUneasy(reason)
      : !MAY_BE_FALSE.test(type);
  if (meaning) return status === 'Unknown' && meaning === 'failure';
  // The type tells nothing, so its explanation has to.
  return isBad(reason) || isBad(message) || isUneasy(reason);
}

/** Conditions that prove no failure, but that a well object would not have. */
export function conditionDoubts(conditions: Condition[]): Sign[] {
  return conditions.filter(isDoubtful).map(condition => ({
    verdict: 'doubtful',
    weight: 'detail',
    message: describeCondition(condition),
  }));
}
