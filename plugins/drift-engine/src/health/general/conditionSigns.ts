import { describeCondition, type Condition } from '../conditions';
import type { Sign, Verdict } from './signs';
import { meaningOf, wordsOf } from './vocabulary';

/** Types that speak for the whole object rather than for a step or a part. */
const SUMMARY_TYPES = new Set([
  'Available',
  'Complete',
  'Completed',
  'Healthy',
  'Ready',
  'Succeeded',
]);

/** Steps that an object passes long before it works. */
const EARLY_STEPS = new Set(['created', 'initialized', 'validated']);

function whyUnmet({ reason, message, severity }: Condition): Verdict {
  const meaning = meaningOf(reason);
  if (meaning === 'failure' || severity === 'Error') return 'failed';
  if (meaning === 'pause') return 'paused';
  if (meaning === 'work' || severity === 'Info') return 'working';
  const told = meaningOf(message);
  if (told === 'failure') return 'failed';
  return told === 'work' ? 'working' : 'unmet';
}

function judgeGoal(condition: Condition): Verdict | undefined {
  const { type, status, reason } = condition;
  if (status === 'False') return whyUnmet(condition);
  if (status === 'Unknown') {
    return meaningOf(reason) === 'failure' ? 'failed' : 'working';
  }
  if (meaningOf(reason) === 'failure') return 'doubtful';
  return EARLY_STEPS.has(wordsOf(type).at(-1) ?? '') ? undefined : 'good';
}

function judgeActivity({ status, reason }: Condition): Verdict | undefined {
  const meaning = meaningOf(reason);
  if (meaning === 'failure') return 'failed';
  // As on a Deployment, Progressing may stay true after the work is done.
  const isDone = /(available|completed?|succeeded|success(ful)?)$/i.test(
    reason,
  );
  return status === 'True' && !isDone ? 'working' : undefined;
}

function judge(condition: Condition): Verdict | undefined {
  const { type, status, reason } = condition;
  const holds = status === 'True';
  switch (meaningOf(type)) {
    case 'failure':
      return holds ? 'failed' : undefined;
    case 'pause':
      return holds ? 'paused' : undefined;
    case 'absence':
      return holds ? whyUnmet(condition) : undefined;
    case 'work':
      return judgeActivity(condition);
    case 'success':
      return judgeGoal(condition);
    default:
      return meaningOf(reason) === 'failure' ? 'doubtful' : undefined;
  }
}

export function conditionSigns(conditions: Condition[]): Sign[] {
  return conditions.flatMap(condition => {
    const verdict = judge(condition);
    if (!verdict) return [];
    const isSummary = SUMMARY_TYPES.has(condition.type);
    return { verdict, isSummary, message: describeCondition(condition) };
  });
}
