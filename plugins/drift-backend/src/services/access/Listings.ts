import type { AuthService } from '@backstage/backend-plugin-api';
import { type Entity, stringifyEntityRef } from '@backstage/catalog-model';
import type { CatalogService } from '@backstage/plugin-catalog-node';
import type { Database } from '../../database/Database';
import {
  type StoredEntity,
  readEntities,
  writeListing,
} from '../../database/entities';
import { listingOf } from '../../model/listing';
import { inBatches } from '../../util/batches';

/** Copies each entity's owner and system from the catalog, for the journal and the lists. No decision rests on the copy. */
export class Listings {
  constructor(
    private readonly services: {
      auth: AuthService;
      catalog: CatalogService;
      database: Database;
    },
  ) {}

  async remember(entity: Entity): Promise<void> {
    const entityRef = stringifyEntityRef(entity);
    const [stored] = await readEntities(this.services.database.knex, [
      entityRef,
    ]);
    await this.update(entityRef, stored, entity);
  }

  /** Takes the entities that a scan has read, and looks up the other stored ones. */
  async follow(scanned: Map<string, Entity>): Promise<void> {
    const { auth, catalog, database } = this.services;
    const stored = new Map(
      (await readEntities(database.knex)).map(row => [row.entityRef, row]),
    );
    for (const [entityRef, entity] of scanned)
      await this.update(entityRef, stored.get(entityRef), entity);
    const others = [...stored.keys()].filter(ref => !scanned.has(ref));
    const credentials = await auth.getOwnServiceCredentials();
    const found = await inBatches(others, async entityRefs => {
      const fields = ['kind', 'metadata.title', 'metadata.name', 'relations'];
      return (
        await catalog.getEntitiesByRefs({ entityRefs, fields }, { credentials })
      ).items;
    });
    for (const [index, entityRef] of others.entries())
      await this.update(entityRef, stored.get(entityRef), found[index]);
  }

  private async update(
    entityRef: string,
    stored: StoredEntity | undefined,
    entity: Entity | undefined,
  ): Promise<void> {
    const listing = entity && listingOf(entity);
    if (JSON.stringify(listing) !== JSON.stringify(stored?.listing))
      await writeListing(this.services.database.knex, entityRef, listing);
  }
}
