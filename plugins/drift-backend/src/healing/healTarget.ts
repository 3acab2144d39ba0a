import { ConflictError } from '@backstage/errors';
import { CannotWrite } from 'backstage-plugin-drift-engine';
import type { Core } from '../Core';
import type { EntityChange } from '../database/Database';
import { lock } from '../database/dialect';
import { writeHold } from '../database/healHolds';
import { controllerClaimOn } from '../deployers/controllers';
import { MINUTE_MS, shift } from '../durations';
import { DeployedState } from '../writes/deployed/DeployedState';
import {
  type FindingSituation,
  type TargetSituation,
  readSituation,
} from '../writes/situation';
import { Workbench } from '../writes/Workbench';
import {
  type Prepared,
  byObject,
  isDeletion,
  prepareWrite,
} from '../writes/writePlan';
import { DRIFT_ITSELF } from '../writes/Writer';
import { HealPolicy } from './HealPolicy';
import { whyKept } from './protection';

const RETRY_AFTER_MS = 5 * MINUTE_MS;

const mayPassSoon = ({ why }: CannotWrite) =>
  why === 'changed' || why === 'blocked';

/** Heals the due findings of one target, once a fresh look at Git and the cluster confirms them. */
export async function healTarget(
  core: Core,
  target: TargetSituation,
  due: FindingSituation[],
): Promise<void> {
  const [{ entityRef }] = due;
  const bench = await Workbench.open(core, entityRef, target.name);
  const { revision } = bench.target.loaded;
  // A release may have beaten the poll. The monitor has been told, and its next check decides.
  if (revision !== target.revision) return;
  // An entity may name a path that Argo CD or Flux in fact deploys.
  const deployer = controllerClaimOn(
    bench.head.plan.objects.flatMap(one => bench.inspection.live(one) ?? []),
  )?.tool;
  if (deployer) {
    const reason = `${deployer} deploys these objects, and is their one writer`;
    await hold(core, due, reason);
    return;
  }

  const { knex } = core.database;
  const deployed = new DeployedState(knex, bench, target.deployedRevision);

  const heal = async (findings: FindingSituation[]): Promise<void> => {
    let prepared: Prepared;
    try {
      // The policy lets a deletion through only once the rest of the newest commit is deployed.
      prepared = isDeletion(findings[0].difference)
        ? await prepareWrite(bench, findings)
        : await deployed.prepare(findings);
      const { action, live } = prepared.write;
      const reason = action === 'delete' && whyKept(live);
      if (reason) throw new CannotWrite(reason);
    } catch (error) {
      if (!(error instanceof CannotWrite)) throw error;
      if (mayPassSoon(error)) return;
      // One field that cannot go back must not keep the others.
      if (findings.length === 1) await hold(core, findings, error.message);
      else await heal(findings.slice(0, 1));
      return;
    }
    const { write, ...details } = prepared;
    const order = {
      ...bench.identity,
      ...details,
      type: 'write.healed' as const,
      actor: DRIFT_ITSELF,
      comment:
        prepared.revision === revision
          ? undefined
          : 'Back to the deployed revision, as Git is ahead of it',
      refusal: bench.grant.toObject(write.resource),
      guard: (change: EntityChange) => requireStillDue(core, change, findings),
    };
    await core.writer.write(order, write).catch(async error => {
      if (error instanceof ConflictError) return;
      if (!(error instanceof CannotWrite)) throw error;
      if (!mayPassSoon(error)) await hold(core, findings, error.message);
    });
  };

  for (const { findings } of byObject(due)) await heal(findings);
}

/** Under the entity's lock, so that a pause, an approval or another replica's heal of a moment ago counts. */
async function requireStillDue(
  { settings }: Core,
  { tx, entityRef }: EntityChange,
  findings: FindingSituation[],
): Promise<void> {
  // The total budget counts the heals of other entities too.
  await lock(tx, 'heal budget');
  const situation = await readSituation(tx, settings, entityRef);
  const policy = await HealPolicy.read(tx, settings.selfHeal, situation);
  for (const { id, liveHash } of findings) {
    const current = situation.findings.find(finding => finding.id === id);
    const verdict = current?.liveHash === liveHash && policy.judge(current);
    if (!verdict || !('dueAt' in verdict) || verdict.dueAt > situation.now)
      throw new ConflictError('It is no longer due');
  }
}

export function hold(
  { database }: Core,
  findings: FindingSituation[],
  reason: string,
  forMs = RETRY_AFTER_MS,
): Promise<void> {
  return database.change(findings[0].entityRef, async change => {
    const until = shift(change.now, forMs);
    for (const { id, liveHash } of findings)
      await writeHold(change, { findingId: id, liveHash, reason, until });
  });
}
