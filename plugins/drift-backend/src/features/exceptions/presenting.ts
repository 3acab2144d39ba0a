import type { BackstageCredentials } from '@backstage/backend-plugin-api';
import type { DriftException } from 'backstage-plugin-drift-common';
import type { Database } from '../../database/Database';
import { readPushedPauses } from '../../database/pushedPauses';
import { readStates } from '../../database/states';
import type { CallerRules } from '../../model/access/CallerRules';
import type { Deployers } from '../../model/Deployers';
import { enforcementOf } from '../../model/exceptions/enforcement';
import { type StoredException, asOf } from '../../model/exceptions/exception';
import type { Settings } from '../../model/settings';
import { deriveEntityState } from '../../model/status/entityState';
import type { ValueReaders } from '../../services/access/ValueReaders';

export interface PresentingServices {
  database: Database;
  deployers: Deployers;
  settings: Settings;
  values: ValueReaders;
}

/** Exceptions of any entities as the caller gets them, beside each entity's state of now. */
export async function presentExceptions(
  { database, deployers, settings, values }: PresentingServices,
  credentials: BackstageCredentials,
  items: Array<{ exception: StoredException; rules: CallerRules }>,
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
    const enforcement = enforcementOf(
      shown,
      targets.get(entityRef)!,
      pushed,
      deployers,
    );
    return { ...shown, enforcement };
  });
  return values.each(credentials, exceptions, (filter, one) =>
    filter.exception(one),
  );
}
