import { conditionsOf, matchConditions } from '../conditions';
import { readSuspension } from '../general/suspension';
import { byConditions } from '../ruleBuilders';
import type { Rule, Rules } from '../status';

// Active=False only means that there is no load at present.
const readScaler = byConditions({
  'Ready=False': 'Degraded',
  'Ready=Unknown/PartialTriggerError': 'Degraded',
  'Fallback=True': 'Degraded',
  'Ready=True': 'Healthy',
});

const scalerHealth: Rule = (live, now) =>
  readSuspension(live) ??
  matchConditions(live, { 'Paused=True': 'Suspended' }) ??
  (conditionsOf(live).length > 0 ? readScaler(live, now) : undefined);

export const KEDA_RULES: Rules = {
  'keda.sh/ScaledJob': scalerHealth,
  'keda.sh/ScaledObject': scalerHealth,
};
