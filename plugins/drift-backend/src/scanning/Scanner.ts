import type { AuthService } from '@backstage/backend-plugin-api';
import { CATALOG_FILTER_EXISTS } from '@backstage/catalog-client';
import { stringifyEntityRef } from '@backstage/catalog-model';
import type { CatalogService } from '@backstage/plugin-catalog-node';
import { readEntityRefs, setActiveTargets } from '../database/targets';
import { EntityMonitor, type EntityServices } from './EntityMonitor';

/** Keeps one monitor for each entity whose annotations name a source. */
export class Scanner {
  private readonly monitors = new Map<string, EntityMonitor>();
  private stopped = false;

  constructor(
    private readonly services: EntityServices & {
      auth: AuthService;
      catalog: CatalogService;
    },
  ) {}

  /** Starts a recheck of every target, and waits for none: a slow one must not delay the others. */
  async scan(): Promise<void> {
    try {
      await this.followCatalog();
    } finally {
      // Known targets go on while the catalog is down.
      this.services.repositories.refresh();
      await this.services.clusters.refresh();
      this.monitors.forEach(monitor => monitor.refresh());
      this.services.namespaces.refresh(
        [...this.monitors.values()].every(monitor => monitor.hasLooked),
      );
    }
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await this.services.namespaces.stop();
    await Promise.all(
      [...this.monitors.values()].map(monitor => monitor.stop()),
    );
    await this.services.repositories.stop();
  }

  private async followCatalog(): Promise<void> {
    const { auth, catalog, database, sources } = this.services;
    const annotations = new Set(
      sources.flat().flatMap(source => source.annotations),
    );
    const { items } = await catalog.getEntities(
      {
        filter: [...annotations].map(key => ({
          [`metadata.annotations.${key}`]: CATALOG_FILTER_EXISTS,
        })),
        fields: ['apiVersion', 'kind', 'metadata', 'spec.owner'],
      },
      { credentials: await auth.getOwnServiceCredentials() },
    );
    const entities = new Map(
      items.map(entity => [stringifyEntityRef(entity), entity]),
    );
    for (const entityRef of new Set([
      ...this.monitors.keys(),
      ...(await readEntityRefs(database.knex)),
    ])) {
      if (entities.has(entityRef)) continue;
      await this.monitors.get(entityRef)?.stop();
      this.monitors.delete(entityRef);
      await database.change(entityRef, change => setActiveTargets(change, []));
    }
    for (const [entityRef, entity] of this.stopped ? [] : entities) {
      const monitor =
        this.monitors.get(entityRef) ??
        new EntityMonitor(entity, this.services);
      monitor.entity = entity;
      this.monitors.set(entityRef, monitor);
    }
  }
}
