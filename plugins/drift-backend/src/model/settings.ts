import type { Config } from '@backstage/config';
import {
  type ChartAccess,
  type ComparisonSettings,
  parseComparisonSettings,
} from 'backstage-plugin-drift-engine';
import { DAY_MS, HOUR_MS, MINUTE_MS, readDuration } from '../util/durations';
import { parsePeople, toGroupRef } from './access/people';
import { type SubjectRule, readSubjectRules } from './access/reporters';
import { type AuditedCluster, readAuditedClusters } from './auditSettings';
import { type OwnerRule, readOwnerRules } from './discovery/owners';
import { type EnvironmentRule, readEnvironments } from './environments/rules';
import { type ApprovalPolicy, readPolicies } from './exceptions/policies';
import { type GuardSettings, readGuardSettings } from './guard/settings';
import { type HealSettings, readHealSettings } from './healing/settings';
import { type Route, readRoutes } from './notifications/routing';
import { type Scope, readScopes } from './scopes/scopes';
import { type SshKey, readSshKeys } from './sshKeys';
import { type Budget, readBudgets } from './status/budgets';

export interface Settings {
  scopes: Scope[];
  /** Of the registered deployers, such as `argoproj.io/Application`. */
  deployerKinds: string[];
  environments: EnvironmentRule[];
  admins: string[];
  auditors: string[];
  /** Of the service tokens that count as auditors. */
  auditorSubjects: string[];
  auditedClusters: Map<string, AuditedCluster>;
  scanIntervalMs: number;
  /** A target that has gone unchecked this long is Unknown. */
  staleAfterMs: number;
  /** The same for a report that names no interval of its own. */
  reportIntervalMs: number;
  reportSubjects: SubjectRule[];
  maxExceptionDurationMs: number;
  maxPauseDurationMs: number;
  policies: ApprovalPolicy[];
  glassBreakers: string[];
  asksGrantPermission: boolean;
  /** Undefined keeps the journal for ever. */
  retentionMs?: number;
  budgets: Budget[];
  routes: Route[];
  serviceTypes: string[];
  ownerRules: OwnerRule[];
  comparison: ComparisonSettings;
  /** `path` is in the repository, or without one, on the backend's disk. */
  healthChecks?: { repository?: string; ref?: string; path: string };
  hashKey?: string;
  snapshotKey?: string;
  selfHeal: HealSettings;
  guard: GuardSettings;
  chartRepositories: Array<ChartAccess & { url: string }>;
  sshKeys: SshKey[];
}

const SHORTEST_KEY = 24;

function readSnapshotKey(config: Config, scopes: Scope[]): string | undefined {
  const key = config.getOptionalString('drift.writes.snapshotKey');
  const isNeeded = scopes.some(
    ({ write }) =>
      write.namespaces.length || write.clusterScoped || write.deployers,
  );
  if (isNeeded && (key ?? '').length < SHORTEST_KEY)
    throw new Error(
      `A scope allows writing to a cluster, so drift.writes.snapshotKey must be a secret of at least ${SHORTEST_KEY} characters. It encrypts the snapshots.`,
    );
  return key;
}

function readHealthChecks(config: Config): Settings['healthChecks'] {
  const checks = config.getOptionalConfig('drift.health.checks');
  if (!checks) return undefined;
  const repository = checks.getOptionalString('repository');
  return {
    repository,
    ref: checks.getOptionalString('ref'),
    path: repository
      ? (checks.getOptionalString('path') ?? '.')
      : checks.getString('path'),
  };
}

export function readSettings(
  config: Config,
  deployerKinds: string[] = [],
): Settings {
  const duration = (key: string) => readDuration(config, `drift.${key}`);
  const strings = (key: string) =>
    config.getOptionalStringArray(`drift.${key}`);
  const scanIntervalMs = duration('scanInterval') ?? MINUTE_MS;
  const maxExceptionDurationMs =
    duration('exceptions.maxDuration') ?? 90 * DAY_MS;
  const scopes = readScopes(config);
  return {
    scopes,
    deployerKinds,
    environments: readEnvironments(config),
    snapshotKey: readSnapshotKey(config, scopes),
    selfHeal: readHealSettings(config),
    guard: readGuardSettings(config),
    admins: (strings('admins') ?? []).map(toGroupRef),
    auditors: (strings('auditors') ?? []).map(toGroupRef),
    auditorSubjects: strings('auditorSubjects') ?? [],
    auditedClusters: readAuditedClusters(config),
    scanIntervalMs,
    staleAfterMs: Math.max(3 * scanIntervalMs, MINUTE_MS),
    reportIntervalMs: duration('reports.expectedInterval') ?? 25 * HOUR_MS,
    reportSubjects: readSubjectRules(config),
    maxExceptionDurationMs,
    maxPauseDurationMs:
      duration('exceptions.maxPauseDuration') ??
      Math.min(DAY_MS, maxExceptionDurationMs),
    policies: readPolicies(config),
    glassBreakers: parsePeople(
      strings('exceptions.breakGlass') ?? ['owner', 'admins'],
    ),
    asksGrantPermission:
      config.getOptionalBoolean('drift.exceptions.grantPermission') ?? false,
    retentionMs: duration('journal.retention'),
    budgets: readBudgets(config),
    routes: readRoutes(config),
    serviceTypes: strings('serviceTypes') ?? ['service'],
    ownerRules: readOwnerRules(config),
    comparison: parseComparisonSettings(
      config.getOptional('drift.comparison'),
      'drift.comparison',
    ),
    healthChecks: readHealthChecks(config),
    hashKey: config.getOptionalString('drift.hashKey'),
    sshKeys: readSshKeys(config),
    chartRepositories: (
      config.getOptionalConfigArray('drift.helm.repositories') ?? []
    ).map(repository => ({
      url: repository.getString('url').replace(/\/+$/, ''),
      username: repository.getOptionalString('username'),
      password: repository.getOptionalString('password'),
      caFile: repository.getOptionalString('caFile'),
      plainHttp: repository.getOptionalBoolean('plainHttp'),
    })),
  };
}
