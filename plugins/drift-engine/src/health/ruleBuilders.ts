import { matchConditions, type ConditionPattern } from './conditions';
import { awaitGeneration } from './fields';
import { progressing, type HealthStatus, type Rule } from './status';

/** A rule that takes the first matching condition, and waits while none matches. */
export function byConditions(
  patterns: Record<ConditionPattern, HealthStatus>,
): Rule {
  const [goal = 'a final condition'] =
    Object.entries(patterns).find(([, status]) => status === 'Healthy') ?? [];
  return live =>
    awaitGeneration(live) ??
    matchConditions(live, patterns) ??
    progressing(`Waiting for ${goal}`);
}
