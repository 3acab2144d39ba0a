import type { Entity } from '@backstage/catalog-model';
import type {
  DriftException,
  EntityStatus,
  Finding,
  JournalEntry,
  ResourceRef,
  Target,
} from 'backstage-plugin-drift-common';

export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;

export const ago = (ms: number) => new Date(Date.now() - ms).toISOString();
export const fromNow = (ms: number) => ago(-ms);

export const ENTITY_REF = 'component:default/web';
export const DEVELOPER = 'user:default/developer';
export const TEAM_LEAD = 'user:default/team-lead';

export const entity: Entity = {
  apiVersion: 'backstage.io/v1alpha1',
  kind: 'Component',
  metadata: { name: 'web', annotations: { 'drift/path': './deploy' } },
};

export function resource(kind: string, name = 'web'): ResourceRef {
  const apiVersion = kind === 'Deployment' ? 'apps/v1' : 'v1';
  return { apiVersion, kind, namespace: 'web', name };
}

export function target(overrides: Partial<Target> = {}): Target {
  const revision = '4f2a9c1d7e3b5a6c8d9e0f1a2b3c4d5e6f7a8b9c';
  return {
    name: 'default',
    source: {
      repository: 'https://git.example.com/shop/web',
      path: 'deploy',
      ref: 'main',
    },
    cluster: 'production',
    namespace: 'web',
    sync: 'Synced',
    health: 'Healthy',
    revision,
    revisionUrl: `https://git.example.com/shop/web/commit/${revision}`,
    checkedAt: ago(2 * MINUTE),
    objectCount: 4,
    notCompared: [],
    ownedByOthers: [],
    ignored: [],
    skippedFiles: [],
    ...overrides,
  };
}

export function finding(overrides: Partial<Finding> = {}): Finding {
  return {
    id: 'replicas',
    target: 'default',
    type: 'changed',
    cause: 'live-edit',
    resource: resource('Deployment'),
    path: (overrides.field ?? 'spec.replicas').split('.'),
    field: 'spec.replicas',
    desired: 2,
    live: 5,
    manager: 'kubectl-edit',
    writtenAt: ago(12 * MINUTE),
    firstSeenAt: ago(12 * MINUTE),
    ...overrides,
  };
}

export function exception(
  overrides: Partial<DriftException> = {},
): DriftException {
  return {
    id: 'sale',
    kind: 'accept-value',
    entityRef: ENTITY_REF,
    state: 'pending',
    reason: 'Extra capacity for the sale. It goes back down afterwards.',
    expiresAt: fromNow(3 * DAY),
    findings: [finding()],
    requestedBy: DEVELOPER,
    requestedAt: ago(9 * MINUTE),
    allowedActions: [],
    ...overrides,
  };
}

export function journalEntry(
  overrides: Partial<JournalEntry> = {},
): JournalEntry {
  return {
    id: 'opened',
    at: ago(12 * MINUTE),
    type: 'finding.opened',
    entityRef: ENTITY_REF,
    actor: null,
    findings: [finding()],
    ...overrides,
  };
}

/** The status of an entity, summed up from its first target. */
export function status(overrides: Partial<EntityStatus> = {}): EntityStatus {
  const { findings = [] } = overrides;
  const {
    targets = [
      target({
        sync: overrides.sync ?? (findings.length ? 'OutOfSync' : 'Synced'),
      }),
    ],
  } = overrides;
  return {
    entityRef: ENTITY_REF,
    owner: 'group:default/storefront',
    configured: targets.length > 0,
    sync: targets[0]?.sync ?? 'Unknown',
    health: targets[0]?.health,
    culprit: targets[0]?.culprit,
    checkedAt: targets[0]?.checkedAt,
    findingCount: findings.length,
    targets,
    findings,
    exceptions: [],
    maxExceptionDurationMs: 30 * DAY,
    ...overrides,
  };
}
