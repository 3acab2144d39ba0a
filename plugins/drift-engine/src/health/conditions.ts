import { get, getList, getString, isMap, type Json } from '../model/json';
import type { Manifest } from '../model/manifest';
import { awaitGeneration, getNumber, withDetail } from './fields';
import type { Health, HealthStatus } from './status';

export interface Condition {
  type: string;
  status: 'True' | 'False' | 'Unknown';
  reason: string;
  message: string;
  severity?: string;
  observedGeneration?: number;
  lastTransitionTime?: string;
}

function truthOf(value: Json | undefined): Condition['status'] {
  const text = typeof value === 'object' ? '' : String(value).toLowerCase();
  if (text === 'true') return 'True';
  return text === 'false' ? 'False' : 'Unknown';
}

/** Reads `holder.conditions`, which a few operators keep as a map by type. */
export function conditionsIn(holder: Json | undefined): Condition[] {
  const byType = get(holder, 'conditions');
  const entries = isMap(byType)
    ? Object.entries(byType)
    : getList(holder, 'conditions').map(entry => ['', entry] as const);
  const conditions = entries
    .map(([key, entry]) => ({
      type: getString(entry, 'type') ?? key,
      status: truthOf(get(entry, 'status')),
      reason: getString(entry, 'reason') ?? '',
      message: getString(entry, 'message') ?? '',
      severity: getString(entry, 'severity'),
      observedGeneration: getNumber(entry, 'observedGeneration'),
      lastTransitionTime: getString(entry, 'lastTransitionTime'),
    }))
    .filter(condition => condition.type);
  return newestOfEachType(conditions);
}

/** Some operators append conditions as a log instead of replacing them. */
function newestOfEachType(conditions: Condition[]): Condition[] {
  const timeOf = (condition?: Condition) =>
    Date.parse(condition?.lastTransitionTime ?? '');
  const newest = new Map<string, Condition>();
  for (const condition of conditions) {
    const isOlder = timeOf(condition) < timeOf(newest.get(condition.type));
    if (!isOlder) newest.set(condition.type, condition);
  }
  return [...newest.values()];
}

export function conditionsOf(live: Manifest): Condition[] {
  return conditionsIn(get(live, 'status'));
}

/** Waits while a condition describes an older generation of the object. */
export function awaitCondition(
  live: Manifest,
  { observedGeneration }: Condition,
): Health | undefined {
  return observedGeneration
    ? awaitGeneration(live, observedGeneration)
    : undefined;
}

export function findCondition(
  live: Manifest,
  type: string,
  status?: Condition['status'],
): Condition | undefined {
  return conditionsOf(live).find(
    found => found.type === type && (!status || found.status === status),
  );
}

export function describeCondition(condition: Condition): string {
  const { type, status, reason, message } = condition;
  const summary = status === 'True' ? type : `${type} is ${status}`;
  return withDetail(
    reason && reason !== type ? `${summary} (${reason})` : summary,
    message,
  );
}

export function fromCondition(
  status: HealthStatus,
  condition: Condition | undefined,
): Health | undefined {
  return condition && { status, message: describeCondition(condition) };
}

/** A condition as `Type=True`, or narrowed to a reason as `Type=False/Reason`. */
export type ConditionPattern = `${string}=${Condition['status']}${string}`;

/** The health of the first pattern, in the order written, that a condition matches. */
export function matchConditions(
  live: Manifest,
  patterns: Record<ConditionPattern, HealthStatus>,
): Health | undefined {
  const conditions = conditionsOf(live);
  for (const [pattern, health] of Object.entries(patterns)) {
    const match = conditions.find(({ type, status, reason }) =>
      [`${type}=${status}`, `${type}=${status}/${reason}`].includes(pattern),
    );
    if (match)
      return awaitCondition(live, match) ?? fromCondition(health, match);
  }
  return undefined;
}
