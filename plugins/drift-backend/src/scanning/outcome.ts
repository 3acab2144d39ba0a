import type { TargetProblem } from 'backstage-plugin-drift-common';
import {
  type Finding,
  type Report,
  resourceKey,
} from 'backstage-plugin-drift-engine';
import type { LoadedSource } from 'backstage-plugin-drift-node';
import { createHash } from 'node:crypto';
import type { HashedFinding } from '../database/findings';
import type { TargetResult } from '../database/targets';
import type { SharedReport } from '../namespaces/Member';

/** Beside a problem, the findings cover only the objects that could be read. */
export type Outcome = { findings: HashedFinding[] } & (
  { result: TargetResult } | { problem: TargetProblem }
);

const MOST_ERRORS_NAMED = 3;

export interface Identity {
  entityRef: string;
  target: string;
  cluster?: string;
}

export function identify(
  { liveHash = '', ...difference }: Finding,
  { entityRef, target, cluster }: Identity,
): HashedFinding {
  const identity = JSON.stringify([
    entityRef,
    target,
    cluster,
    resourceKey(difference.resource),
    difference.path,
  ]);
  const id = createHash('sha256').update(identity).digest('hex').slice(0, 24);
  return { id, target, liveHash, difference };
}

export function toOutcome(
  report: Report & Partial<SharedReport>,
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
  const inSync = report.sync === 'Synced';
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
      inventory: report.inventory && { cluster, objects: report.inventory },
      unmanagedUnknown: !unmanaged,
    },
  };
}
