import {
  type DatabaseService,
  resolvePackagePath,
} from '@backstage/backend-plugin-api';
import type { Knex } from 'knex';

/** One transaction on one entity. */
export interface EntityChange {
  tx: Knex.Transaction;
  entityRef: string;
  /** When the entity's lock was granted, in ISO 8601. */
  now: string;
  /** Tells open pages, once the transaction has committed. */
  announce(): void;
}

export const MIGRATIONS = resolvePackagePath(
  'backstage-plugin-drift-backend',
  'migrations',
);

export class Database {
  static async create(
    service: DatabaseService,
    onChange: (entityRef: string) => void,
  ): Promise<Database> {
    const knex = await service.getClient();
    if (!service.migrations?.skip)
      await knex.migrate.latest({ directory: MIGRATIONS });
    return new Database(knex, onChange);
  }

  private constructor(
    readonly knex: Knex,
    private readonly onChange: (entityRef: string) => void,
  ) {}

  /** Runs `work` in a transaction that no other change of the entity overlaps. */
  async change<T>(
    entityRef: string,
    work: (change: EntityChange) => Promise<T>,
  ): Promise<T> {
    let changed = false;
    const result = await this.knex.transaction(async tx => {
      // An upsert locks the row whether or not it was there.
      await tx('entities')
        .insert({ entity_ref: entityRef })
        .onConflict('entity_ref')
        .merge();
      return work({
        tx,
        entityRef,
        now: new Date().toISOString(),
        announce: () => void (changed = true),
      });
    });
    if (changed) this.onChange(entityRef);
    return result;
  }

  /** Runs several queries on one state of the database. */
  snapshot<T>(read: (tx: Knex.Transaction) => Promise<T>): Promise<T> {
    const isPostgres = this.knex.client.config.client === 'pg';
    return this.knex.transaction(
      read,
      isPostgres ? { isolationLevel: 'repeatable read' } : {},
    );
  }
}
