import type { TargetProblem } from 'backstage-plugin-drift-common';
import { type Report } from 'backstage-plugin-drift-engine';
import type { LoadedSource } from 'backstage-plugin-drift-node';
import {
  type HashedFinding,
  type Identity,
  identify,
} from '../../model/finding';
import { syncOf } from '../../model/status/entityState';
import type { TargetResult } from '../../model/target';
import type { SharedReport } from '../namespaces/NamespaceMember';

/** Beside a problem, the findings cover only the objects that could be read. */
export type Outcome = { findings: HashedFinding[] } & (
  { result: TargetResult } | { problem: TargetProblem }
);

const MOST_ERRORS_NAMED = 3;

export function toOutcome(
  report: Omit<Report, 'sync'> & Partial<SharedReport>,
  source: Omit<LoadedSource, 'desired'> &
    Pick<TargetResult, 'skippedFiles' | 'subject'>,
  identity: Identity,
): Outcome {
  const { cluster } = identity;
  const unmanaged = report.errors.length ? undefined : report.unmanaged;
  const findings = [...report.findings, ...(unmanaged ?? [])].map(finding =>
    identify(finding, identity),
  );

  const { errors, health, objectCount, notCompared, ownedByOthers, ignored } =
    report;
  if (errors.length) {
    const more =
      errors.length > MOST_ERRORS_NAMED
        ? [`and ${errors.length - MOST_ERRORS_NAMED} more`]
        : [];
    return {
      findings,
      problem: {
        type: 'cluster',
        message: [...errors.slice(0, MOST_ERRORS_NAMED), ...more].join('; '),
      },
    };
  }
  const culprit =
    health && health.status !== 'Healthy'
      ? { resource: health.resource, message: health.message }
      : undefined;
  const inSync = syncOf(report.findings) === 'Synced';
  return {
    findings,
    result: {
      ...source,
      inSync,
      health: health?.status,
      culprit,
      objectCount,
      notCompared,
      ownedByOthers,
      ignored,

      conflicts: report.conflicts,
      keptBy: report.keptBy,
      objectHealth: report.objectHealth,
      inventory: report.inventory && { cluster, objects: report.inventory },
      unmanagedUnknown: !unmanaged,
    },
  };
}
