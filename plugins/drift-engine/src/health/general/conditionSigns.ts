import type { Manifest } from '../../model/manifest';
import {
  awaitCondition,
  describeCondition,
  type Condition,
} from '../conditions';
import type { Sign, Verdict } from './signs';
import {
  isOneOffTask,
  meaningOf,
  meaningOfCondition,
  type Meaning,
} from './vocabulary';

/** Types that speak for the whole object rather than for a step or a part. */
const SUMMARY = /^(Available|Completed?|Healthy|Ready|Succeeded)$/i;

/** Goals that matter even beside a good summary. Others may be optional features. */
const ESSENTIAL =
  /(Accepted|Healthy|Installed|Programmed|Ready|Reconciled|ResolvedRefs|Success|Synced|Valid)$/;

/** Steps that an object passes long before it works, and news of other versions. */
const NOT_A_GOAL =
  /(Created|Initialized|Registered|Requested|Scheduled|Started|Submitted|Validated|(Update|Upgrade)s?Available)$/;

/** These are false on an object that is merely idle or plain. */
const MAY_BE_FALSE = /(Active|Enabled|Running)$/;

/** Some controllers set a goal to true as they start on it. */
const UNDER_WAY =
  /^(Creating|Deleting|Initializing|Installing|Pending|Provisioning|Starting|Terminating)$/;

/** The last word decides: `FailureDomainsReady` is a goal, not a failure. */
function meaningOfType(type: string): Meaning | undefined {
  const meaning = meaningOfCondition(type);
  return meaning !== 'absence' && type.endsWith('Ready') ? 'success' : meaning;
}

/** The reason only tells which way a goal is not met. */
function whyUnmet({ reason, severity }: Condition): Verdict {
  const meaning = meaningOf(reason);
  if (meaning === 'failure' || severity === 'Error') return 'failed';
  if (meaning === 'pause') return 'paused';
  return meaning === 'work' || severity === 'Info' ? 'working' : 'unmet';
}

function judgeGoal(condition: Condition): Verdict {
  const { type, status, reason } = condition;
  if (status === 'True') {
    // As in `Complete=True` with the reason `JobFailed`.
    if (
      /(Error|Failed|Failure)$/.test(reason) &&
      meaningOf(reason) === 'failure'
    )
      return 'doubtful';
    return UNDER_WAY.test(reason) ? 'working' : 'good';
  }
  if (status === 'Unknown')
    return meaningOf(reason) === 'failure' ? 'failed' : 'working';
  const verdict = whyUnmet(condition);
  const isUnfinished = /(Completed?|Finished|Done)$/.test(type);
  return verdict === 'unmet' && isUnfinished ? 'working' : verdict;
}

function judgeActivity({ status, reason }: Condition): Verdict | undefined {
  const meaning = meaningOf(reason);
  if (meaning === 'failure') return 'failed';
  // As on a Deployment, Progressing may stay true after the work is done.
  const isDone =
    meaning === 'success' && !/(Created|Updated|Running)$/.test(reason);
  return status === 'True' && !isDone ? 'working' : undefined;
}

function judgeByReason({ status, reason }: Condition): Verdict | undefined {
  if (meaningOf(reason) !== 'failure') return undefined;
  return status === 'False' ? 'failed' : 'doubtful';
}

function judge(condition: Condition, kind: string): Verdict | undefined {
  const { type, status } = condition;
  const holds = status === 'True';
  if (NOT_A_GOAL.test(type)) return judgeByReason(condition);
  if (type === 'Running' && isOneOffTask(kind)) {
    return holds ? 'working' : judgeByReason(condition);
  }
  switch (meaningOfType(type)) {
    case 'failure':
      if (status === 'Unknown') return 'doubtful';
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
      return judgeByReason(condition);
  }
}

function weightOf(
  { type, status }: Condition,
  verdict: Verdict,
): Sign['weight'] {
  if (SUMMARY.test(type)) return 'summary';
  const isOptional = status !== 'True' && !ESSENTIAL.test(type);
  const isFault = verdict === 'failed' || verdict === 'doubtful';
  return isOptional && !isFault ? 'hint' : 'detail';
}

export function conditionSigns(
  live: Manifest,
  conditions: Condition[],
): Sign[] {
  return conditions.flatMap((condition): Sign | Sign[] => {
    const verdict = judge(condition, live.kind);
    if (!verdict) return [];
    const weight = weightOf(condition, verdict);
    const stale = awaitCondition(live, condition);
    if (!stale) {
      const message = describeCondition(condition);
      const sign = { verdict, weight, message };
      // A good summary outweighs a lesser goal that is not met, but does not make it well.
      return weight === 'hint' &&
        verdict === 'unmet' &&
        !MAY_BE_FALSE.test(condition.type)
        ? [sign, { verdict: 'doubtful', weight: 'detail', message }]
        : sign;
    }
    // A controller may leave the conditions of finished steps as they were.
    return {
      verdict: 'working',
      weight: weight === 'summary' ? weight : 'hint',
      message: stale.message,
    };
  });
}
