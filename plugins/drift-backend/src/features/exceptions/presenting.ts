import type { BackstageCredentials } from '@backstage/backend-plugin-api';
import type { DriftException } from 'backstage-plugin-drift-common';
import type { Database } from '../../database/Database';
import { readHolds } from '../../database/holds';
import { readStates } from '../../database/states';
import type { CallerRules } from '../../model/access/CallerRules';
import type { Deployers } from '../../model/Deployers';
import type { StoredException } from '../../model/exceptions/exception';
import type { Settings } from '../../model/settings';
import { toCurrentEntity } from '../../model/status/currentEntity';
import type { Access } from '../../services/access/Access';
import { presentException } from '../../services/access/presentException';
import type { ValueReaders } from '../../services/access/ValueReaders';

export interface PresentingServices {
  access: Access;
  database: Database;
  deployers: Deployers;
  settings: Settings;
  values: ValueReaders;
}

/** Exceptions of any entities as the caller gets them, beside each entity's state of now. */
export async function presentExceptions(
  services: PresentingServices,
  credentials: BackstageCredentials,
  items: Array<{ exception: StoredException; rules: CallerRules }>,
): Promise<DriftException[]> {
  const { database, settings, values } = services;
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
  const exceptions = await Promise.all(
    items.map(({ exception, rules }) => {
      const entity = entities.get(exception.entityRef)!;
      return presentException(services, exception, { rules, entity, holds });
    }),
  );
  return values.each(credentials, exceptions, (filter, one) =>
    filter.exception(one),
  );
}
