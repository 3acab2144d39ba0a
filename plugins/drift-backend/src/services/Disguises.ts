import {
  type Manifest,
  getList,
  getString,
  groupOf,
} from 'backstage-plugin-drift-engine';
import type { Knex } from 'knex';
import { objectKey } from '../database/auditedWrites';
import { type Disguise, readDisguises } from '../database/disguises';
import { groupBy } from '../util/lists';

/** Anyone can write under a controller's name. The audit log tells who has. */
export class Disguises {
  private known = new Map<string, Disguise[]>();

  constructor(private readonly knex: Knex) {}

  async refresh(): Promise<void> {
    this.known = groupBy(
      await readDisguises(this.knex),
      ({ object }) => object,
    );
  }

  /** The managers whose last write to the object was a person's. */
  on(cluster: string, live: Manifest): string[] {
    if (!this.known.size) return [];
    const { namespace = '', name = '' } = live.metadata;
    const key = objectKey(cluster, {
      group: groupOf(live.apiVersion),
      namespace,
      name,
    });
    const entries = getList(live, 'metadata', 'managedFields');
    return (this.known.get(key) ?? [])
      .filter(({ manager, at }) =>
        entries.every(
          entry =>
            getString(entry, 'manager') !== manager ||
            Date.parse(getString(entry, 'time') ?? at) <= Date.parse(at),
        ),
      )
      .map(({ manager }) => manager);
  }
}
