import { getString, type Json } from '../../model/json';
import type { Manifest } from '../../model/manifest';
import {
  conditionsIn,
  conditionsOf,
  fromCondition,
  matchConditions,
  type Condition,
} from '../conditions';
import { awaitGeneration, statusCount } from '../fields';
import { degraded, healthy, progressing, type Health } from '../status';

const V1_CONDITIONS = 'autoscaling.alpha.kubernetes.io/conditions';

/** `autoscaling/v1` has no field for conditions and keeps them in an annotation. */
function autoscalerConditions(live: Manifest): Condition[] {
  const text = getString(live, 'metadata', 'annotations', V1_CONDITIONS);
  try {
    const conditions: Json = JSON.parse(text ?? '[]');
    return [...conditionsOf(live), ...conditionsIn({ conditions })];
  } catch {
    return conditionsOf(live);
  }
}

export function autoscalerHealth(live: Manifest): Health {
  const conditions = autoscalerConditions(live);
  const fault = conditions.find(
    ({ status, reason }) =>
      status !== 'True' && /^(Failed|Invalid|Ambiguous)/.test(reason),
  );
  const able = conditions.find(
    ({ type, status }) => type === 'AbleToScale' && status === 'True',
  );
  return (
    fromCondition('Degraded', fault) ??
    fromCondition('Healthy', able) ??
    progressing('Waiting for the autoscaler to read its target')
  );
}

export function disruptionBudgetHealth(live: Manifest): Health {
  const current = statusCount(live, 'currentHealthy');
  const needed = statusCount(live, 'desiredHealthy');
  const message = `${current} healthy pods; the budget needs ${needed}`;
  return (
    awaitGeneration(live, statusCount(live, 'observedGeneration')) ??
    matchConditions(live, {
      'DisruptionAllowed=False/SyncFailed': 'Degraded',
    }) ??
    (current < needed ? degraded(message) : healthy(message))
  );
}
