import type { DriftException } from 'backstage-plugin-drift-common';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../../database/Database';
import { readHolds } from '../../database/holds';
import { readStates } from '../../database/states';
import { editsBeside } from '../../model/holds/hold';
import {
  describeWiderHold,
  holdRefusal,
  isWider,
  wantedHolds,
} from '../../model/holds/wanted';
import type { Settings } from '../../model/settings';
import { toCurrentEntity } from '../../model/status/currentEntity';
import type { DeployerServices } from '../../services/writes/deployerWrites';
import { HoldObjects } from '../../services/writes/HoldObjects';
import { draftException } from './requesting';
import type { ExceptionBody } from './requests';

const LONGEST_WAIT_MS = 5_000;

type Services = DeployerServices & { database: Database; settings: Settings };

async function findWiderHold(
  services: Services,
  request: ExceptionBody,
  actor: string,
) {
  const { database, settings } = services;
  const { entityRef } = request;
  const now = new Date().toISOString();
  const stored = (await readStates(database, [entityRef])).get(entityRef)!;
  const exception = draftException(request, stored, { actor, now });
  const entity = toCurrentEntity(entityRef, stored, settings, now);
  for (const wanted of wantedHolds(exception, entity)) {
    const { address, scope } = wanted;
    const made = editsBeside(
      { exceptionId: exception.id, address },
      await readHolds(database.knex),
    );
    const plan = await new HoldObjects(services, address).plan(scope, made);
    const hold = plan
      .filter(option => 'edits' in option)
      .find(option => !option.edits.length || !holdRefusal(wanted, option));
    if (hold?.edits.length && isWider(wanted, hold.reach))
      return describeWiderHold(wanted, hold.reach, settings.maxPauseDurationMs);
  }
  return undefined;
}

/** What the approver must know. If the deployer cannot be read, they are told nothing, and no wider hold is written. */
export async function previewWiderHold(
  services: Services,
  request: ExceptionBody,
  actor: string,
): Promise<DriftException['widerHold']> {
  if (request.kind === 'pause') return undefined;
  return Promise.race([
    findWiderHold(services, request, actor).catch(() => undefined),
    sleep(LONGEST_WAIT_MS, undefined, { ref: false }),
  ]);
}
