import type { LoggerService } from '@backstage/backend-plugin-api';
import type { AuditReceipt } from 'backstage-plugin-drift-common';
import { storeUsers } from '../../database/auditedUsers';
import { storeAuditedWrites } from '../../database/auditedWrites';
import type { Write } from '../../model/auditedWrite';
import type { AuditFeeds } from '../../services/AuditFeeds';
import { HOUR_MS, shift } from '../../util/durations';
import { type Attributor, WRITES_KEPT_MS } from './Attributor';
import { type VerdictServices, journalVerdicts } from './journalVerdicts';
import { readPayload } from './readPayload';

const MOST_FAULTS_SHOWN = 5;

export interface ReceivingServices extends VerdictServices {
  auditFeeds: AuditFeeds;
  logger: LoggerService;
}

export async function receiveAuditEvents(
  services: ReceivingServices & { attributor: Attributor },
  cluster: string,
  payload: Buffer,
): Promise<AuditReceipt> {
  const { attributor, auditFeeds, database, logger } = services;
  const { writes, verdicts, users, ignored, faults } =
    await readPayload(payload);
  const now = new Date().toISOString();
  const isRecent = ({ startedAt, at }: Write) =>
    startedAt > shift(now, -WRITES_KEPT_MS) && at < shift(now, HOUR_MS);
  const recent = writes.filter(isRecent);
  const recorded = await storeAuditedWrites(database.knex, cluster, recent);
  if (recent.length) auditFeeds.heardFrom(cluster, now);
  await storeUsers(database.knex, cluster, users);
  await journalVerdicts(
    services,
    cluster,
    verdicts.filter(({ write }) => isRecent(write)),
  );
  await attributor.writesArrived(cluster, recent);
  if (faults.length)
    logger.warn(
      `Skipped ${faults.length} unreadable audit events of cluster ${cluster}. ${faults[0]}`,
    );
  return {
    recorded,
    ignored: ignored + writes.length - recorded,
    unreadable: faults.length,
    faults: faults.slice(0, MOST_FAULTS_SHOWN),
  };
}
