import type {
  ExceptionTerms,
  Restoration,
} from 'backstage-plugin-drift-common';
import { CannotWrite, ClusterError } from 'backstage-plugin-drift-engine';
import { setTimeout as sleep } from 'node:timers/promises';
import { takeOffCard } from '../../database/changes';
import type { Database } from '../../database/Database';
import { readHolds } from '../../database/holds';
import { readCurrentEntity } from '../../database/states';
import { type StoredChange, asFinding } from '../../model/changes/change';
import { OutsideScopeError } from '../../model/errors';
import { isHotfix } from '../../model/history/writers';
import { describeEnforcement } from '../../model/holds/enforcement';
import type { Settings } from '../../model/settings';
import { requireKnownTarget } from '../../model/status/currentEntity';
import {
  type DeployerServices,
  requireOpen,
} from '../../services/writes/deployerWrites';
import type { Writer } from '../../services/writes/Writer';
import { MINUTE_MS } from '../../util/durations';
import type { FreshTarget } from '../../watch/repair/FreshTarget';
import type { FreshTargets } from '../../watch/repair/FreshTargets';

const LONGEST_WAIT_FOR_HOLD_MS = MINUTE_MS;
const LOOK_AGAIN_MS = 200;

export interface RestoreServices extends DeployerServices {
  database: Database;
  freshTargets: FreshTargets;
  settings: Settings;
  writer: Writer;
}

/** What a person has asked for, and how they pause and resume a target. */
export interface RestoreOrder extends Pick<ExceptionTerms, 'expiresAt'> {
  actor: string;
  breakGlass(): Promise<{ id: string }>;
  revoke(exceptionId: string, comment: string): Promise<unknown>;
}

/** Pauses the target, waits until its deployer has stopped, and writes a lost edit again. */
export async function restoreEdit(
  services: RestoreServices,
  edit: StoredChange[],
  order: RestoreOrder,
): Promise<Restoration> {
  const { database, freshTargets, settings, writer } = services;
  const [{ entityRef, target }] = edit;
  const entity = await readCurrentEntity(database.knex, settings, entityRef);
  const { pause, deployer } = requireKnownTarget(entity, target);
  await requireOpen(services, deployer?.resource);
  const prepare = async () => {
    const fresh = await freshTargets.open(entityRef, target);
    const refusal = fresh.grant.toObject(edit[0].difference.resource);
    if (refusal) throw new OutsideScopeError(refusal);
    requireUnedited(fresh, edit);
    return {
      ...fresh.identity,
      refusal,
      write: await fresh.lostEdit(edit).prepare(),
    };
  };
  // No glass is broken for a write that cannot be made.
  await prepare();

  const isPaused =
    pause && Date.parse(pause.until) >= Date.parse(order.expiresAt);
  const exceptionId = isPaused
    ? pause.exceptionId
    : (await order.breakGlass()).id;
  let writeId: string;
  try {
    await awaitHold(services, entityRef, exceptionId);
    const { write, ...place } = await prepare();
    const findings = edit.map(asFinding);
    writeId = await writer.write(
      {
        ...place,
        type: 'write.restored',
        actor: order.actor,
        exceptionId,
        findings,
      },
      write,
    );
  } catch (error) {
    // After a cluster's error the write may have been made, and then needs its pause.
    if (!isPaused && !(error instanceof ClusterError))
      await order
        .revoke(exceptionId, 'The hotfix could not be restored')
        .catch(() => {});
    throw error;
  }
  const changeIds = edit.map(({ id }) => id);
  await database.change(entityRef, change => takeOffCard(change, changeIds));
  return { exceptionId, writeId, changeIds };
}

/** Somebody may edit the field while the hold is awaited. */
function requireUnedited({ head }: FreshTarget, edit: StoredChange[]): void {
  const edited = edit.find(({ findingId, liveHash, ending }) =>
    head.findings.some(
      finding =>
        finding.id === findingId &&
        finding.liveHash !== liveHash &&
        isHotfix(finding.difference, ending?.resolvedBy),
    ),
  );
  if (edited)
    throw new CannotWrite(
      `${edited.difference.field} has been edited again since`,
      'changed',
    );
}

async function awaitHold(
  { database: { knex }, deployers, settings }: RestoreServices,
  entityRef: string,
  exceptionId: string,
): Promise<void> {
  const deadline = Date.now() + LONGEST_WAIT_FOR_HOLD_MS;
  for (;;) {
    const entity = await readCurrentEntity(knex, settings, entityRef);
    const pause = entity.exceptions.find(({ id }) => id === exceptionId);
    if (pause?.state !== 'approved')
      throw new CannotWrite(
        'The pause has ended, so nothing was restored',
        'changed',
      );
    const holds = await readHolds(knex, [entityRef]);
    const { enforcement } = describeEnforcement(
      pause,
      entity,
      holds,
      deployers,
    );
    if (!enforcement || enforcement.enforced) return;
    if (!enforcement.pending || Date.now() > deadline)
      throw new CannotWrite(
        `Nothing was restored, as it would be lost again. ${enforcement.message}`,
      );
    await sleep(LOOK_AGAIN_MS);
  }
}
