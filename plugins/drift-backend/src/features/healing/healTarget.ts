import { ConflictError } from '@backstage/errors';
import { CannotWrite, controllerClaimOn } from 'backstage-plugin-drift-engine';
import type { Database, EntityChange } from '../../database/Database';
import { lock } from '../../database/dialect';
import { readHealPolicy, writeHealHold } from '../../database/healHolds';
import { readCurrentEntity } from '../../database/states';
import { isDeletion } from '../../model/finding';
import type { Settings } from '../../model/settings';
import type {
  CurrentFinding,
  CurrentTarget,
} from '../../model/status/currentEntity';
import { DRIFT_ITSELF } from '../../model/write';
import type { Writer } from '../../services/writes/Writer';
import { MINUTE_MS, shift } from '../../util/durations';
import { DeployedState } from '../../watch/repair/DeployedState';
import type { FreshTargets } from '../../watch/repair/FreshTargets';
import {
  type Prepared,
  byObject,
  prepareWrite,
} from '../../watch/repair/writePlan';
import { whyKept } from './protection';

const RETRY_AFTER_MS = 5 * MINUTE_MS;

const mayPassSoon = ({ why }: CannotWrite) =>
  why === 'changed' || why === 'blocked';

export interface HealServices {
  database: Database;
  freshTargets: FreshTargets;
  settings: Settings;
  writer: Writer;
}

/** Heals the due findings of one target, once a fresh look at Git and the cluster confirms them. */
export async function healTarget(
  services: HealServices,
  target: CurrentTarget,
  due: CurrentFinding[],
): Promise<void> {
  const [{ entityRef }] = due;
  const fresh = await services.freshTargets.open(entityRef, target.name);
  const { revision } = fresh.target.loaded;
  // A release may have beaten the poll. The monitor has been told, and its next check decides.
  if (revision !== target.revision) return;
  // An entity may name a path that Argo CD or Flux in fact deploys.
  const deployer = controllerClaimOn(
    fresh.head.plan.objects.flatMap(one => fresh.inspection.live(one) ?? []),
  )?.tool;
  if (deployer) {
    const reason = `${deployer} deploys these objects, and is their one writer`;
    await hold(services.database, due, reason);
    return;
  }

  const { knex } = services.database;
  const deployed = new DeployedState(knex, fresh, target.deployedRevision);

  const heal = async (findings: CurrentFinding[]): Promise<void> => {
    let prepared: Prepared;
    try {
      // The policy lets a deletion through only once the rest of the newest commit is deployed.
      prepared = isDeletion(findings[0].difference)
        ? await prepareWrite(fresh, findings)
        : await deployed.prepare(findings);
      const { action, live } = prepared.write;
      const reason = action === 'delete' && whyKept(live);
      if (reason) throw new CannotWrite(reason);
    } catch (error) {
      if (!(error instanceof CannotWrite)) throw error;
      if (mayPassSoon(error)) return;
      // One field that cannot go back must not keep the others.
      if (findings.length === 1)
        await hold(services.database, findings, error.message);
      else await heal(findings.slice(0, 1));
      return;
    }
    const { write, ...details } = prepared;
    const order = {
      ...fresh.identity,
      ...details,
      type: 'write.healed' as const,
      actor: DRIFT_ITSELF,
      comment:
        prepared.revision === revision
          ? undefined
          : 'Back to the deployed revision, as Git is ahead of it',
      refusal: fresh.grant.toObject(write.resource),
      guard: (change: EntityChange) =>
        requireStillDue(services.settings, change, findings),
    };
    await services.writer.write(order, write).catch(async error => {
      if (error instanceof ConflictError) return;
      if (!(error instanceof CannotWrite)) throw error;
      if (!mayPassSoon(error))
        await hold(services.database, findings, error.message);
    });
  };

  for (const { findings } of byObject(due)) await heal(findings);
}

/** Under the entity's lock, so that a pause, an approval or another replica's heal of a moment ago counts. */
async function requireStillDue(
  settings: Settings,
  { tx, entityRef }: EntityChange,
  findings: CurrentFinding[],
): Promise<void> {
  // The total budget counts the heals of other entities too.
  await lock(tx, 'heal budget');
  const entity = await readCurrentEntity(tx, settings, entityRef);
  const policy = await readHealPolicy(tx, settings.selfHeal, entity);
  for (const { id, liveHash } of findings) {
    const current = entity.findings.find(finding => finding.id === id);
    const verdict = current?.liveHash === liveHash && policy.judge(current);
    if (!verdict || !('dueAt' in verdict) || verdict.dueAt > entity.now)
      throw new ConflictError('It is no longer due');
  }
}

export function hold(
  database: Database,
  findings: CurrentFinding[],
  reason: string,
  forMs = RETRY_AFTER_MS,
): Promise<void> {
  return database.change(findings[0].entityRef, async change => {
    const until = shift(change.now, forMs);
    for (const { id, liveHash } of findings)
      await writeHealHold(change, { findingId: id, liveHash, reason, until });
  });
}
