import type {
  EntitySummary,
  Finding,
  SyncStatus,
  Target,
  TargetProblem,
} from 'backstage-plugin-drift-common';
import { worstHealth } from 'backstage-plugin-drift-engine';
import type { StoredException } from '../database/exceptions';
import { type StoredFinding, withoutHash } from '../database/findings';
import type { StoredTarget, TargetResult } from '../database/targets';
import { asOf, byPin, pinOf } from '../exceptions/state';
import { formatInterval } from '../reports/interval';
import { isUnseen } from '../scanning/isUnseen';

export interface StoredState {
  targets: StoredTarget[];
  findings: StoredFinding[];
  exceptions: StoredException[];
}

export interface Clock {
  now: string;
  staleAfterMs: number;
}

export type EntityState = Omit<EntitySummary, 'entityRef' | 'owner'> & {
  targets: Target[];
  findings: Finding[];
};

const SYNC_ORDER: SyncStatus[] = ['OutOfSync', 'Unknown', 'Excepted', 'Synced'];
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
  const approved = byPin(exceptions, 'approved');
  const pending = byPin(exceptions, 'pending');
  const findings = stored.findings
    .filter(finding => {
      const target = stored.targets.find(({ name }) => name === finding.target);
      if (!target || isUnseen(finding.difference, target.result)) return false;
      return (
        finding.difference.type !== 'unmanaged' || !problemOf(target, clock)
      );
    })
    .map(finding => ({
      ...withoutHash(finding),
      firstSeenAt: finding.firstSeenAt,
      exceptionId: approved.get(pinOf(finding))?.id,
      pendingExceptionId: pending.get(pinOf(finding))?.id,
    }))
    .sort((a, b) => sortKey(a).localeCompare(sortKey(b), 'en'));

  const targets = stored.targets.map(target =>
    deriveTarget(
      target,
      findings.filter(finding => finding.target === target.name),
      clock,
    ),
  );
  const deciding = targets.filter(({ advisory }) => !advisory);
  const worst = worstHealth(
    deciding.flatMap(({ health, culprit }) =>
      health ? { status: health, culprit } : [],
    ),
  );
  return {
    sync:
      SYNC_ORDER.find(sync => deciding.some(target => target.sync === sync)) ??
      'Unknown',
    health: worst?.status,
    culprit: worst?.culprit,
    checkedAt: (deciding.length ? deciding : targets)
      .flatMap(({ checkedAt }) => checkedAt ?? [])
      .sort()[0],
    findingCount: findings.length,
    targets,
    findings,
  };
}

function syncOf(findings: Finding[]): SyncStatus {
  const drift = findings.filter(({ type }) => type !== 'unmanaged');
  if (!drift.length) return 'Synced';
  return drift.every(({ exceptionId }) => exceptionId)
    ? 'Excepted'
    : 'OutOfSync';
}

function problemOf(
  { problem, checkedAt, description: { report } }: StoredTarget,
  { now, staleAfterMs }: Clock,
): TargetProblem | undefined {
  if (!checkedAt)
    return { type: 'pending', message: 'The first check has not finished yet' };
  const age = Date.parse(now) - Date.parse(checkedAt);
  if (problem || age <= (report?.intervalMs ?? staleAfterMs)) return problem;
  return {
    type: 'stale',
    message: report
      ? `No report has arrived within its expected interval of ${formatInterval(report.intervalMs)}`
      : `No check has finished in the last ${Math.round(staleAfterMs / 1000)} seconds`,
  };
}

function deriveTarget(
  stored: StoredTarget,
  findings: Finding[],
  clock: Clock,
): Target {
  const { name, description, checkedAt, resultAt } = stored;
  const { inSync, inventory, unmanagedUnknown, ...result }: TargetResult =
    stored.result ?? {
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
  const problem = problemOf(stored, clock);
  if (!problem) return target;
  // A check that failed in part may have added findings since the last good one.
  const sync = inSync ? 'Synced' : target.sync;
  const lastGood = resultAt
    ? { sync, health: target.health, checkedAt: resultAt }
    : undefined;
  return {
    ...target,
    sync: 'Unknown',
    // A report says nothing about health, so its absence does not either.
    health: description.report ? undefined : 'Unknown',
    culprit: undefined,
    problem,
    lastGood,
  };
}
