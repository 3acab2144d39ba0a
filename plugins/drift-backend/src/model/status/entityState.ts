import type {
  Finding,
  RecurringFinding,
  SyncStatus,
  Target,
  TargetProblem,
} from 'backstage-plugin-drift-common';
import { formatInterval } from '../../util/interval';
import { labelOf, placeTarget } from '../environments/labels';
import type { EnvironmentRule } from '../environments/rules';
import {
  type StoredException,
  asOf,
  covers,
  pauses,
} from '../exceptions/exception';
import { type StoredFinding, isUnseen, withoutHash } from '../finding';
import { type StoredRecurrence, recurrenceOf } from '../history/recurrence';
import type { StoredTarget, TargetResult } from '../target';
import { type Budget, budgetOf } from './budgets';
import { type Summary, driftingSince, summarize } from './summary';

export interface StoredState {
  targets: StoredTarget[];
  findings: StoredFinding[];
  exceptions: StoredException[];
  recurrences: StoredRecurrence[];
}

export interface Clock {
  now: string;
  staleAfterMs: number;
  budgets: Budget[];
  environments?: EnvironmentRule[];
}

export type EntityState = Summary & {
  targets: Target[];
  findings: Finding[];
  recurring: RecurringFinding[];
};

const COLLATOR = new Intl.Collator('en');
const NO_RESULT = {
  objectCount: 0,
  notCompared: [],
  ownedByOthers: [],
  ignored: [],
  skippedFiles: [],
};

const sortKey = ({ resource, field }: Finding) =>
  [resource.kind, resource.namespace, resource.name, field].join(' ');

/** An entity's status at a moment. It is derived at each read, so expiry and staleness need no writer. */
export function deriveEntityState(
  stored: StoredState,
  clock: Clock,
): EntityState {
  const exceptions = stored.exceptions.map(exception =>
    asOf(exception, clock.now),
  );
  // Of several that apply, the one that lasts longest is named.
  exceptions.sort((a, b) => b.expiresAt.localeCompare(a.expiresAt));
  const approved = exceptions.filter(({ state }) => state === 'approved');
  const pending = exceptions.filter(({ state }) => state === 'pending');
  const targetOf = (finding: { target: string }) =>
    stored.targets.find(({ name }) => name === finding.target);
  const placed = stored.targets.map(target =>
    placeTarget(clock.environments ?? [], target),
  );
  const environments = new Map(
    placed.map(one => [
      one.name,
      { environment: one.environment, targetLabel: labelOf(one, placed) },
    ]),
  );
  const remembered = new Map(
    stored.recurrences.map(memory => [memory.finding.id, memory]),
  );

  const findings = stored.findings
    .flatMap((finding): Finding | [] => {
      const { id, difference, firstSeenAt, changedAt, actor } = finding;
      const target = targetOf(finding);
      if (!target || isUnseen(difference, target.result)) return [];
      if (difference.type === 'unmanaged' && problemOf(target, clock))
        return [];
      const applies = (exception: StoredException) =>
        covers(exception, finding, target.description.cluster);
      return {
        ...withoutHash(finding),
        ...environments.get(target.name),
        firstSeenAt,
        changedAt,
        actor,
        recurrence: recurrenceOf(remembered.get(id), clock.now),
        note: remembered.get(id)?.note,
        exceptionId: approved.find(applies)?.id,
        pendingExceptionId: pending.find(applies)?.id,
      };
    })
    .sort((a, b) => COLLATOR.compare(sortKey(a), sortKey(b)));

  const targets = stored.targets.map((storedTarget): Target => {
    const own = findings.filter(({ target }) => target === storedTarget.name);
    const target = deriveTarget(storedTarget, own, clock);
    const pause = approved.find(exception => pauses(exception, target));
    const { environment, targetLabel } = environments.get(target.name)!;
    return {
      ...target,
      environment,
      label: targetLabel,
      pause: pause && { exceptionId: pause.id, until: pause.expiresAt },
      overBudget: overBudget({ ...target, environment }, own, clock),
    };
  });

  const recurring = stored.recurrences.flatMap(memory => {
    const recurrence = recurrenceOf(memory, clock.now);
    return recurrence && targetOf(memory.finding)
      ? {
          ...withoutHash(memory.finding),
          ...environments.get(memory.finding.target),
          recurrence,
          note: memory.note,
        }
      : [];
  });
  return { ...summarize(targets, findings), targets, findings, recurring };
}

function overBudget(
  target: Target,
  findings: Finding[],
  { now, budgets }: Clock,
): Target['overBudget'] {
  const { sync, advisory } = target;
  const since = sync === 'OutOfSync' && !advisory && driftingSince(findings);
  if (!since) return undefined;
  const budgetMs = budgetOf(budgets, target);
  return Date.parse(now) - Date.parse(since) > budgetMs
    ? { since, budgetMs }
    : undefined;
}

export function syncOf(
  findings: Array<Pick<Finding, 'type' | 'exceptionId'>>,
): SyncStatus {
  const drift = findings.filter(({ type }) => type !== 'unmanaged');
  if (!drift.length) return 'Synced';
  return drift.every(({ exceptionId }) => exceptionId)
    ? 'Excepted'
    : 'OutOfSync';
}

/** In milliseconds. A file may be posted again and again after its host has stopped running. */
export function staleAt(
  { checkedAt = '', description: { report } }: StoredTarget,
  { staleAfterMs }: Clock,
): number {
  const times = [checkedAt, report?.ranAt ?? checkedAt].map(Date.parse);
  return Math.min(...times) + (report?.intervalMs ?? staleAfterMs);
}

function problemOf(
  target: StoredTarget,
  clock: Clock,
): TargetProblem | undefined {
  const {
    problem,
    checkedAt,
    description: { report },
  } = target;
  if (!checkedAt)
    return { type: 'pending', message: 'The first check has not finished yet' };
  if (problem || Date.parse(clock.now) <= staleAt(target, clock))
    return problem;
  const isRunOld = (report?.ranAt ?? checkedAt) < checkedAt;
  return {
    type: 'stale',
    message: report
      ? `${isRunOld ? 'No run has been reported' : 'No report has arrived'} within its expected interval of ${formatInterval(report.intervalMs)}`
      : `No check has finished in the last ${Math.round(clock.staleAfterMs / 1000)} seconds`,
  };
}

function deriveTarget(
  stored: StoredTarget,
  findings: Finding[],
  clock: Clock,
): Target {
  const { name, description, checkedAt, resultAt } = stored;
  const {
    gap,
    inSync,
    inventory,
    keptBy,
    objectHealth,
    subject,
    syncBehaviour,
    unmanagedUnknown,
    unread,
    ...result
  }: TargetResult = stored.result ?? {
    ...NO_RESULT,
    inSync: false,
  };
  const target: Target = {
    name,
    ...description,
    ...result,
    checkedAt,
    sync: syncOf(findings),
  };
  const failure = problemOf(stored, clock);
  const problem = failure ?? gap;
  if (!problem) return target;
  // A check that failed in part may have added findings since the last good one.
  const sync = inSync ? 'Synced' : target.sync;
  const lastGood =
    resultAt && !unread
      ? { sync, health: target.health, checkedAt: resultAt }
      : undefined;
  return {
    ...target,
    // Drift in the kinds that can be read is drift, whatever the others hold.
    sync:
      !failure && unread && target.sync === 'OutOfSync'
        ? target.sync
        : 'Unknown',
    isWatched: failure ? undefined : true,
    // A report says nothing about health, so its absence does not either.
    health: description.report ? undefined : 'Unknown',
    culprit: undefined,
    problem,
    lastGood,
  };
}
