import type { Config } from '@backstage/config';

export interface AuditedCluster {
  /** The subjects of the service tokens that may post its events. */
  subjects: string[];
  /** What the API server puts before the names of people, such as `oidc:`. */
  usernamePrefix: string;
}

export function readAuditedClusters(
  config: Config,
): Map<string, AuditedCluster> {
  return new Map(
    (config.getOptionalConfigArray('drift.audit.clusters') ?? []).map(item => [
      item.getString('name'),
      {
        subjects: item.getStringArray('subjects'),
        usernamePrefix: item.getOptionalString('usernamePrefix') ?? '',
      },
    ]),
  );
}
