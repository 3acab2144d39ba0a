import { parseEntityRef, stringifyEntityRef } from '@backstage/catalog-model';
import { type Config, readDurationFromConfig } from '@backstage/config';
import { type HumanDuration, durationToMilliseconds } from '@backstage/types';
import {
  type ChartAccess,
  type ComparisonSettings,
  parseComparisonSettings,
} from 'backstage-plugin-drift-engine';
import { type Scope, readScopes } from './targets/scopes';

export interface Settings {
  scopes: Scope[];
  admins: string[];
  scanIntervalMs: number;
  /** A target that has gone unchecked this long is Unknown. */
  staleAfterMs: number;
  maxExceptionDurationMs: number;
  /** The same for a report that names no interval of its own. */
  reportIntervalMs: number;
  comparison: ComparisonSettings;
  hashKey?: string;
  chartRepositories: Array<ChartAccess & { url: string }>;
}

function readMilliseconds(
  config: Config,
  key: string,
  fallback: HumanDuration,
): number {
  const milliseconds = durationToMilliseconds(
    config.has(key) ? readDurationFromConfig(config, { key }) : fallback,
  );
  if (milliseconds <= 0)
    throw new Error(`Invalid ${key}: it must be longer than zero`);
  return milliseconds;
}

export function readSettings(config: Config): Settings {
  const scanIntervalMs = readMilliseconds(config, 'drift.scanInterval', {
    minutes: 1,
  });
  return {
    scopes: readScopes(config),
    admins: (config.getOptionalStringArray('drift.admins') ?? []).map(ref =>
      stringifyEntityRef(parseEntityRef(ref, { defaultKind: 'group' })),
    ),
    scanIntervalMs,
    staleAfterMs: Math.max(3 * scanIntervalMs, 60_000),
    maxExceptionDurationMs: readMilliseconds(
      config,
      'drift.exceptions.maxDuration',
      { days: 90 },
    ),
    reportIntervalMs: readMilliseconds(
      config,
      'drift.reports.expectedInterval',
      { hours: 25 },
    ),
    comparison: parseComparisonSettings(
      config.getOptional('drift.comparison'),
      'drift.comparison',
    ),
    hashKey: config.getOptionalString('drift.hashKey'),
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
