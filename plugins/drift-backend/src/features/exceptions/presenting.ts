import type { BackstageCredentials } from '@backstage/backend-plugin-api';
import type { DriftException } from 'backstage-plugin-drift-common';
import type { Database } from '../../database/Database';
import { readHolds } from '../../database/holds';
import { readStates } from '../../database/states';
import type { CallerRules } from '../../model/access/CallerRules';
import type { Deployers } from '../../model/Deployers';
import { type StoredException, asOf } from '../../model/exceptions/exception';
import { describeEnforcement } from '../../model/holds/enforcement';
import type { Settings } from '../../model/settings';
import { toCurrentEntity } from '../../model/status/currentEntity';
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
  const entityRefs = [
    ...new Set(items.map(({ exception }) => exception.entityRef)),
  ];
  const states = await readStates(database, entityRefs);
  const holds = await readHolds(database.knex, entityRefs);
  const now = new Date().toISOString();
  const entities = new Map(
    [...states].map(([entityRef, stored]) => [
      entityRef,
      toCurrentEntity(entityRef, stored, settings, now),
    ]),
  );
  const exceptions = items.map(({ exception, rules }): DriftException => {
    const { entityRef } = exception;
    const current = asOf(exception, now);
    return {
      ...rules.present(current, states.get(entityRef)!.findings, now),
      ...describeEnforcement(
        current,
        entities.get(entityRef)!,
        holds,
        deployers,
      ),
    };
  });
  return values.each(credentials, exceptions, (filter, one) =>
    filter.exception(one),
  );
}
