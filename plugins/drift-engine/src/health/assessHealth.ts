import { get, getList } from '../model/json';
import { groupKindOf, groupOf, type Manifest } from '../model/manifest';
import { BUILTIN_RULES, isBuiltinGroup } from './builtin';
import { isConfigurationOnly } from './configurationKinds';
import { readAnyKind } from './general/readAnyKind';
import { isStatusBlank, readAbsentStatus } from './general/absentStatus';
import { OPERATOR_RULES } from './operators';
import { runChecks } from './runChecks';
import {
  progressing,
  unknown,
  worstHealth,
  type Health,
  type HealthCheck,
  type Rule,
} from './status';

const RULES = new Map<string, Rule>(
  Object.entries({ ...BUILTIN_RULES, ...OPERATOR_RULES }),
);

/**
 * The health of a live object, or `undefined` if its kind has none.
 *
 * @public
 */
export function assessHealth(
  live: Manifest,
  options: {
    now: Date;
    /** Tried in order, before the engine's own rules. */
    checks?: readonly HealthCheck[];
    /** The verdict of a script, which replaces the engine's own. */
    scripted?: Health;
    /** The deployer's verdict on the object as it is now. */
    reported?: Health;
    /** Whether the kind's schema declares a status, if the schema is known. */
    hasStatus?: boolean;
  },
): Health | undefined {
  if (typeof live?.apiVersion !== 'string' || typeof live.kind !== 'string') {
    return unknown('The object has no apiVersion or no kind');
  }
  const { now, checks = [], scripted, reported, hasStatus } = options;
  const checked = runChecks(live, checks, now) ?? scripted;
  if (checked) return checked;
  const own = applyRules(live, now, hasStatus);
  // Kubernetes defines its own kinds' status, so there a deployer can add a fault but hide none.
  const health =
    own && reported && isBuiltinGroup(groupOf(live.apiVersion))
      ? worstHealth([own, reported])
      : (reported ?? own);
  // A failure is often the reason that a deletion hangs, so it stays in view.
  if (!health || health.status === 'Degraded') return health;
  return awaitDeletion(live) ?? health;
}

function applyRules(
  live: Manifest,
  now: Date,
  hasStatus: boolean | undefined,
): Health | undefined {
  const group = groupOf(live.apiVersion);
  const rule = RULES.get(groupKindOf(live)) ?? RULES.get(`${group}/*`);
  const ruled = rule?.(live, now);
  if (ruled || isBuiltinGroup(group)) return ruled;
  const isBlank = isStatusBlank(live);
  const health = isBlank
    ? readAbsentStatus(live, now, hasStatus)
    : readAnyKind(live);
  const saysNothing = isBlank || health?.status === 'Unknown';
  return saysNothing && isConfigurationOnly(live) ? undefined : health;
}

function awaitDeletion(live: Manifest): Health | undefined {
  if (!get(live, 'metadata', 'deletionTimestamp')) return undefined;
  const finalizers = getList(live, 'metadata', 'finalizers').filter(
    finalizer => typeof finalizer === 'string',
  );
  return progressing(
    finalizers.length > 0
      ? `Being deleted; waiting for ${finalizers.join(', ')}`
      : 'Being deleted',
  );
}
