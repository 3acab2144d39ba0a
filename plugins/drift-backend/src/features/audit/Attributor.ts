import type { AuthService, LoggerService } from '@backstage/backend-plugin-api';
import type { CatalogService } from '@backstage/plugin-catalog-node';
import type { Actor, JournalEntry } from 'backstage-plugin-drift-common';
import { messageOf } from 'backstage-plugin-drift-engine';
import {
  deleteAuditedWritesBefore,
  keysOf,
  objectKey,
  readAuditedWrites,
  writeAttribution,
} from '../../database/auditedWrites';
import type { Database } from '../../database/Database';
import { writeDisguise } from '../../database/disguises';
import { readJournal } from '../../database/journal';
import type { JournalFilter } from '../../database/journalFilter';
import type { ObjectName, Write } from '../../model/auditedWrite';
import type { AuditedCluster } from '../../model/auditSettings';
import { hasAuthor } from '../../model/history/entries';
import { mayBePerson } from '../../model/history/writers';
import { findCatalogUser } from '../../services/catalogUsers';
import type { Clusters } from '../../services/clusters/Clusters';
import { DAY_MS, MINUTE_MS, shift } from '../../util/durations';
import { Job } from '../../util/Job';
import { groupBy } from '../../util/lists';
import { CLOCK_SKEW_MS, matchWrites } from './matchWrites';

export const WRITES_KEPT_MS = DAY_MS;
// Earlier entries tell which writes had been seen already.
const CONTEXT_MS = MINUTE_MS;
const LONGEST_MANAGER = 128;
const TYPES = ['finding.opened', 'finding.changed', 'finding.resolved'];

const ago = (milliseconds: number) =>
  new Date(Date.now() - milliseconds).toISOString();

function objectOf({ findings: [{ resource }] }: JournalEntry): ObjectName {
  const { apiVersion, namespace = '', name } = resource;
  const group = apiVersion.includes('/') ? apiVersion.split('/')[0] : '';
  return { group, namespace, name };
}

export interface AttributorServices {
  auth: AuthService;
  catalog: CatalogService;
  clusters: Clusters;
  database: Database;
  logger: LoggerService;
}

/** Names the authors of journal entries, whether the entry or the audit event comes first. */
export class Attributor {
  /** For each entity with work to do, the time from which its entries are looked at. */
  private readonly due = new Map<string, string>();
  private readonly job = new Job(
    () => this.drain(),
    error => this.warn('changes', error),
  );
  private stopped = false;

  constructor(
    private readonly services: AttributorServices,
    private readonly clusters: Map<string, AuditedCluster>,
  ) {}

  entityChanged(entityRef: string): void {
    if (this.clusters.size) this.request(entityRef, ago(MINUTE_MS));
  }

  async writesArrived(cluster: string, writes: Write[]): Promise<void> {
    if (!writes.length) return;
    await this.noteDisguises(cluster, writes);
    const keys = new Set(writes.map(write => objectKey(cluster, write)));
    const [earliest] = writes.map(({ startedAt }) => startedAt).sort();
    const from = shift(earliest, -CLOCK_SKEW_MS);
    for (const entry of await this.readEntries({ from }))
      if (keysOf(entry.cluster!, objectOf(entry)).some(key => keys.has(key)))
        this.request(entry.entityRef, from);
  }

  /** Deletes old events, and makes up for a restart, or for a catalog or cluster that did not answer. */
  async sweep(): Promise<void> {
    await deleteAuditedWritesBefore(
      this.services.database.knex,
      ago(WRITES_KEPT_MS),
    );
    if (!this.clusters.size) return;
    const from = ago(15 * MINUTE_MS);
    for (const entry of await this.readEntries({ from }))
      if (!entry.changedBy) this.request(entry.entityRef, from);
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await this.job.idle();
  }

  /** Only a catalog user counts: a cloud's service accounts look like any other name. */
  private async noteDisguises(cluster: string, writes: Write[]): Promise<void> {
    const { usernamePrefix } = this.clusters.get(cluster)!;
    const unusual = writes.filter(
      ({ effect, manager, subresource }) =>
        effect !== 'delete' &&
        subresource !== 'status' &&
        manager &&
        !mayBePerson(manager),
    );
    for (const [username, own] of groupBy(unusual, write => write.username)) {
      if (!(await findCatalogUser(this.services, username, usernamePrefix)))
        continue;
      for (const write of own)
        await writeDisguise(this.services.database.knex, {
          object: objectKey(cluster, write),
          manager: write.manager!.slice(0, LONGEST_MANAGER),
          at: write.at,
        });
    }
  }

  private request(entityRef: string, from: string): void {
    if (this.stopped) return;
    if (from <= (this.due.get(entityRef) ?? from))
      this.due.set(entityRef, from);
    this.job.request();
  }

  private async drain(): Promise<void> {
    for (const [entityRef, from] of this.due) {
      if (this.stopped) return;
      this.due.delete(entityRef);
      await this.attribute(entityRef, from).catch(error =>
        this.warn(entityRef, error),
      );
    }
  }

  private async attribute(entityRef: string, from: string): Promise<void> {
    const entries = await this.readEntries({
      entityRefs: [entityRef],
      from: shift(from, -CONTEXT_MS),
    });
    const byObject = groupBy(entries, ({ cluster, target, resource }) =>
      JSON.stringify([cluster, target, resource]),
    );
    const news = new Map<string, Actor>();
    for (const group of byObject.values()) {
      const actors = matchWrites(group, await this.writesTo(group[0]));
      for (const entry of group) {
        const actor = actors.get(entry.id);
        if (actor && entry.at >= from && isNews(actor, entry))
          news.set(entry.id, await this.withUser(actor, entry.cluster!));
      }
    }
    if (!news.size) return;
    // This announces a change, which brings one more pass that settles a race between replicas.
    await this.services.database.change(entityRef, async change => {
      for (const [id, actor] of news) await writeAttribution(change, id, actor);
    });
  }

  private async writesTo(entry: JournalEntry): Promise<Write[]> {
    const { clusters, database } = this.services;
    const cluster = entry.cluster!;
    const since = ago(WRITES_KEPT_MS);
    const writes = await readAuditedWrites(
      database.knex,
      cluster,
      objectOf(entry),
      since,
    );
    if (!writes.length) return [];
    const { apiVersion, kind } = entry.findings[0].resource;
    const type = await clusters
      .get(cluster)
      .discovery.findType(apiVersion, kind);
    return writes.filter(({ resource }) => resource === type?.plural);
  }

  private async withUser(actor: Actor, cluster: string): Promise<Actor> {
    const { usernamePrefix } = this.clusters.get(cluster)!;
    const userRef = await findCatalogUser(
      this.services,
      actor.username,
      usernamePrefix,
    );
    return { ...actor, userRef };
  }

  /** Those with an author in an audited cluster, oldest first. */
  private async readEntries(filter: JournalFilter): Promise<JournalEntry[]> {
    const entries: JournalEntry[] = [];
    let cursor: string | undefined;
    do {
      const page = await readJournal(
        this.services.database.knex,
        { ...filter, types: TYPES },
        { cursor, limit: 500 },
      );
      entries.push(
        ...page.items.filter(
          entry => this.clusters.has(entry.cluster ?? '') && hasAuthor(entry),
        ),
      );
      cursor = page.nextCursor;
    } while (cursor);
    return entries.reverse();
  }

  private warn(subject: string, error: unknown): void {
    this.services.logger.warn(
      `Cannot match audit events to ${subject}: ${messageOf(error)}`,
    );
  }
}

function isNews(actor: Actor, { changedBy }: JournalEntry): boolean {
  const known = changedBy && { ...changedBy, userRef: undefined };
  return JSON.stringify(actor) !== JSON.stringify(known);
}
