import type { BackstageCredentials } from '@backstage/backend-plugin-api';
import type { DriftException } from 'backstage-plugin-drift-common';
import type { Core } from '../Core';
import type { StoredException } from '../database/exceptions';
import { readPushedPauses } from '../database/pushedPauses';
import { enforcementOf } from '../deployers/enforcement';
import { deriveEntityState } from '../status/entityState';
import { readStates } from '../status/readStates';
import type { ExceptionRules } from './rules';
import { asOf } from './state';

/** Exceptions of any entities as the caller gets them, beside each entity's state of now. */
export async function presentExceptions(
  { database, settings, values }: Core,
  credentials: BackstageCredentials,
  items: Array<{ exception: StoredException; rules: ExceptionRules }>,
): Promise<DriftException[]> {
  const states = await readStates(database, [
    ...new Set(items.map(({ exception }) => exception.entityRef)),
  ]);
  const pushed = await readPushedPauses(database.knex);
  const now = new Date().toISOString();
  const targets = new Map(
    [...states].map(([entityRef, stored]) => [
      entityRef,
      deriveEntityState(stored, { ...settings, now }).targets,
    ]),
  );
  const exceptions = items.map(({ exception, rules }): DriftException => {
    const { entityRef } = exception;
    const { findings } = states.get(entityRef)!;
    const shown = rules.present(asOf(exception, now), findings, now);
    const enforcement = enforcementOf(shown, targets.get(entityRef)!, pushed);
    return { ...shown, enforcement };
  });
  return values.each(credentials, exceptions, (filter, one) =>
    filter.exception(one),
  );
}
