import type {
  EntitySummary,
  Finding,
  Target,
} from 'backstage-plugin-drift-common';
import { SYNC_ORDER } from 'backstage-plugin-drift-common';
import { worstHealth } from 'backstage-plugin-drift-engine';

export type Summary = Omit<EntitySummary, 'entityRef' | 'owner'>;

export function summarize(targets: Target[], findings: Finding[]): Summary {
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
  };
}

/** Drift without an exception. Unmanaged objects leave `sync` alone. */
export const isOpenDrift = ({ type, exceptionId }: Finding) =>
  type !== 'unmanaged' && !exceptionId;

export function driftingSince(findings: Finding[]): string | undefined {
  return findings
    .filter(isOpenDrift)
    .map(({ firstSeenAt }) => firstSeenAt)
    .sort()[0];
}
