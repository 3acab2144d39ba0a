import type {
  EntityStatus,
  HealthStatus,
  SyncStatus,
} from 'backstage-plugin-drift-common';

function withoutVerdict<
  Subject extends { sync: SyncStatus; health?: HealthStatus },
>(subject: Subject): Subject {
  return {
    ...subject,
    sync: 'Unknown',
    health: subject.health && 'Unknown',
    culprit: undefined,
  };
}

/** What may still be claimed of a status that could not be refetched. */
export function asOutdated(status: EntityStatus): EntityStatus {
  return {
    ...withoutVerdict(status),
    targets: status.targets.map(withoutVerdict),
  };
}
