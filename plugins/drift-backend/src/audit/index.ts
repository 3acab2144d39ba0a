import { NotAllowedError } from '@backstage/errors';
import { driftAuditCreatePermission } from 'backstage-plugin-drift-common';
import type express from 'express';
import Router from 'express-promise-router';
import { policyRefusal } from '../access/Policy';
import type { Core } from '../Core';
import { HOUR_MS, shift } from '../durations';
import { readBody } from '../http/readBody';
import { Attributor, WRITES_KEPT_MS } from './Attributor';
import { LARGEST_PAYLOAD, readPayload } from './readPayload';
import { type AuditedCluster, readAuditedClusters } from './settings';
import { deleteWritesBefore, storeWrites } from './store';

const MOST_FAULTS_SHOWN = 5;

export async function startAudit(core: Core): Promise<express.Router> {
  const { knex } = core.database;
  const clusters = readAuditedClusters(core.config);
  const attributor = new Attributor(core, clusters);
  core.lifecycle.addShutdownHook(() => attributor.stop());
  if (clusters.size)
    core.database.onChange(entityRef => attributor.entityChanged(entityRef));
  await core.scheduler.scheduleTask({
    id: 'settle-audit-events',
    frequency: { minutes: 1 },
    timeout: { minutes: 5 },
    async fn() {
      const now = new Date().toISOString();
      await deleteWritesBefore(knex, shift(now, -WRITES_KEPT_MS));
      if (clusters.size) await attributor.sweep();
    },
  });

  const router = Router();
  router.post('/clusters/:name/audit', async (request, response) => {
    const cluster = request.params.name;
    await authorize(core, request, clusters.get(cluster));
    const { writes, ignored, faults } = await readPayload(
      await readBody(request, response, LARGEST_PAYLOAD),
    );
    const now = new Date().toISOString();
    const recent = writes.filter(
      ({ startedAt, at }) =>
        startedAt > shift(now, -WRITES_KEPT_MS) && at < shift(now, HOUR_MS),
    );
    const recorded = await storeWrites(knex, cluster, recent);
    await attributor.writesArrived(cluster, recent);
    if (faults.length)
      core.logger.warn(
        `Skipped ${faults.length} unreadable audit events of cluster ${cluster}. ${faults[0]}`,
      );
    response.json({
      recorded,
      ignored: ignored + writes.length - recorded,
      unreadable: faults.length,
      faults: faults.slice(0, MOST_FAULTS_SHOWN),
    });
  });
  return router;
}

/** An unrestricted service token passes any policy, so the cluster's config must also name it. */
async function authorize(
  { access, auth, callers }: Core,
  request: express.Request,
  cluster: AuditedCluster | undefined,
): Promise<void> {
  const credentials = await callers.anyone(request);
  if (!auth.isPrincipal(credentials, 'service'))
    throw new NotAllowedError('Only a service token can post audit events');
  const { subject } = credentials.principal;
  if (!cluster?.subjects.includes(subject))
    throw new NotAllowedError(
      `drift.audit.clusters does not list the subject "${subject}" for this cluster`,
    );
  if (!(await access.policy.has(credentials, driftAuditCreatePermission)))
    throw new NotAllowedError(policyRefusal(driftAuditCreatePermission));
}
