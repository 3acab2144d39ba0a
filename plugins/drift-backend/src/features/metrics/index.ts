import type { MetricsService } from '@backstage/backend-plugin-api/alpha';
import { type JournalEntry, OPEN_STATES } from 'backstage-plugin-drift-common';
import { readExceptions } from '../../database/exceptions';
import { GAUGES, type Snapshot, teamOf } from './gauges';
import { Series } from './Series';
import type { Database } from '../../database/Database';
import type { Fleet } from '../../services/Fleet';
import type { Scanner } from '../../watch/Scanner';

const HOUR = 3600;
const RESOLUTION_BUCKETS = [
  10,
  60,
  300,
  900,
  HOUR,
  4 * HOUR,
  24 * HOUR,
  168 * HOUR,
];

/** Gives the listener for journal entries, which must hear of each in one process only. */
export function startMetrics(
  services: { database: Database; fleet: Fleet; scanner: Scanner },
  metrics: MetricsService,
): (entry: JournalEntry) => void {
  // The gauges of one scrape share a read.
  let reading: Promise<Snapshot> | undefined;
  const read = () =>
    (reading ??= takeSnapshot(services).finally(() => (reading = undefined)));
  for (const gauge of GAUGES) {
    const series = new Series(gauge);
    metrics
      .createObservableGauge(gauge.name, { description: gauge.description })
      .addCallback(async result => {
        for (const { value, labels } of series.read(await read()))
          result.observe(value, labels);
      });
  }

  const checks = metrics.createCounter('drift.checks', {
    description: 'Checks of a target',
  });
  const failures = metrics.createCounter('drift.check.failures', {
    description: 'Checks that left a target Unknown',
  });
  services.scanner.onCheck(({ cluster = 'none', problem }) => {
    checks.add(1, { cluster });
    if (problem) failures.add(1, { cluster, reason: problem.type });
  });

  const resolutions = metrics.createHistogram('drift.time_to_resolve_seconds', {
    description: 'Time from when a finding opened to when it was resolved',
    advice: { explicitBucketBoundaries: RESOLUTION_BUCKETS },
  });
  return ({ type, at, firstSeenAt, owner, resolution = 'unknown' }) => {
    if (type === 'finding.resolved' && firstSeenAt)
      resolutions.record((Date.parse(at) - Date.parse(firstSeenAt)) / 1000, {
        team: teamOf(owner),
        resolution,
      });
  };
}

async function takeSnapshot({
  database,
  fleet,
}: {
  database: Database;
  fleet: Fleet;
}): Promise<Snapshot> {
  const members = await fleet.read();
  const open = await readExceptions(database.knex, { states: OPEN_STATES });
  const now = Date.now();
  const exceptions = open.filter(
    ({ expiresAt }) => Date.parse(expiresAt) > now,
  );
  return { now, members, exceptions };
}
