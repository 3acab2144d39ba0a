import type { AuthService } from '@backstage/backend-plugin-api';
import { CATALOG_FILTER_EXISTS } from '@backstage/catalog-client';
import { type Entity, stringifyEntityRef } from '@backstage/catalog-model';
import type { CatalogService } from '@backstage/plugin-catalog-node';
import { isDeepStrictEqual } from 'node:util';
import {
  readEntityRefs,
  readTargets,
  setActiveTargets,
} from '../database/targets';
import {
  DEFAULT_TARGET_NAME,
  TARGET_ANNOTATIONS,
} from '../targets/annotations';
import { TargetError } from '../targets/problems';
import {
  type ResolvedTarget,
  type TargetSpec,
  resolveTargets,
} from '../targets/resolveTargets';
import { type MonitorServices, TargetMonitor } from './TargetMonitor';

/** Keeps one monitor for each target that the catalog names. */
export class Scanner {
  private readonly monitors = new Map<string, TargetMonitor[]>();
  private stopped = false;

  constructor(
    private readonly services: MonitorServices & {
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
      this.services.clusters.refresh();
      [...this.monitors.values()].flat().forEach(monitor => monitor.refresh());
    }
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await Promise.all(
      [...this.monitors.values()].flat().map(monitor => monitor.stop()),
    );
    await this.services.repositories.stop();
  }

  private async followCatalog(): Promise<void> {
    const { auth, catalog, database } = this.services;
    const { items } = await catalog.getEntities(
      {
        filter: TARGET_ANNOTATIONS.map(key => ({
          [`metadata.annotations.${key}`]: CATALOG_FILTER_EXISTS,
        })),
        fields: [
          'kind',
          'metadata.name',
          'metadata.namespace',
          'metadata.annotations',
        ],
      },
      { credentials: await auth.getOwnServiceCredentials() },
    );
    const entities = new Map(
      items.map(entity => [stringifyEntityRef(entity), entity]),
    );
    for (const entityRef of new Set([
      ...entities.keys(),
      ...(await readEntityRefs(database.knex)),
    ])) {
      const entity = entities.get(entityRef);
      await this.setTargets(
        entityRef,
        entity ? await this.targetsOf(entityRef, entity) : [],
      );
    }
  }

  private async targetsOf(
    entityRef: string,
    entity: Entity,
  ): Promise<ResolvedTarget[]> {
    const { integrations, clusters, database } = this.services;
    try {
      return resolveTargets(entity, {
        integrations,
        clusterNames: clusters.names,
      });
    } catch (error) {
      if (!(error instanceof TargetError)) throw error;
      // A typo in the list must not make the known environments and their findings vanish.
      const known = (await readTargets(database.knex, [entityRef])).map(
        ({ name }) => name,
      );
      return (known.length ? known : [DEFAULT_TARGET_NAME]).map(name => ({
        name,
        fault: error.message,
      }));
    }
  }

  private async setTargets(
    entityRef: string,
    targets: ResolvedTarget[],
  ): Promise<void> {
    const current = this.monitors.get(entityRef) ?? [];
    const isUnchanged =
      targets.length > 0 &&
      isDeepStrictEqual(
        targets,
        current.map(monitor => monitor.target),
      );
    if (isUnchanged || this.stopped) return;

    const kept = targets.map(target =>
      current.find(monitor => isDeepStrictEqual(monitor.target, target)),
    );
    this.monitors.set(
      entityRef,
      kept.filter(monitor => monitor !== undefined),
    );
    await Promise.all(
      current
        .filter(monitor => !kept.includes(monitor))
        .map(monitor => monitor.stop()),
    );
    const active = targets.map(target => {
      const { location, ...description }: Partial<TargetSpec> =
        'spec' in target ? target.spec : {};
      return { name: target.name, description };
    });
    await this.services.database.change(entityRef, change =>
      setActiveTargets(change, active),
    );

    if (this.stopped || !targets.length) this.monitors.delete(entityRef);
    else
      this.monitors.set(
        entityRef,
        targets.map(
          (target, index) =>
            kept[index] ?? new TargetMonitor(entityRef, target, this.services),
        ),
      );
  }
}
