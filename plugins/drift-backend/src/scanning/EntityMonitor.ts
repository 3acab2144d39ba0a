import { type Entity, stringifyEntityRef } from '@backstage/catalog-model';
import { ObjectReader } from 'backstage-plugin-drift-engine';
import type { DriftSource } from 'backstage-plugin-drift-node';
import { isDeepStrictEqual } from 'node:util';
import type { Fence } from '../database/Database';
import {
  readInventory,
  readTargets,
  setActiveTargets,
} from '../database/targets';
import type { Leases } from '../replicas/Leases';
import {
  type ResolvedTarget,
  findTargets,
  sourcesFor,
} from '../targets/findTargets';
import { TargetError } from '../targets/problems';
import { FailureLog } from './FailureLog';
import { Job } from './Job';
import { type FreshLoad, TargetLoader } from './TargetLoader';
import { type MonitorServices, TargetMonitor } from './TargetMonitor';

export interface EntityServices extends MonitorServices {
  leases: Leases;
  /** In tiers: see `sourcesFor`. */
  sources: DriftSource[][];
}

/** Finds an entity's targets, and keeps a monitor for each whose cluster this replica watches. */
export class EntityMonitor {
  private hasLooked = false;
  private readonly leaseChanges = { heard: 0, followed: 0 };
  private readonly entityRef: string;
  private readonly failures: FailureLog;
  private readonly reader: ObjectReader;
  private readonly finding = new Job(
    () => this.find(),
    error => this.failures.log(error),
  );
  private found: ResolvedTarget[] = [];
  private monitors: TargetMonitor[] = [];
  private writing?: Promise<void>;
  private stopped = false;

  /** `fence` is the replica's own, from before the entity was read. */
  constructor(
    public listed: { entity: Entity; fence: Fence },
    private readonly services: EntityServices,
  ) {
    this.entityRef = stringifyEntityRef(listed.entity);
    this.failures = new FailureLog(
      services.logger,
      `find the targets of ${this.entityRef}`,
    );
    this.reader = new ObjectReader(name => services.clusters.get(name));
  }

  get targets(): readonly TargetMonitor[] {
    return this.monitors;
  }

  /** Whether each of its targets that this replica should watch has a monitor. */
  get isSettled(): boolean {
    return this.hasLooked && !this.lagsLeases;
  }

  private get lagsLeases(): boolean {
    return this.leaseChanges.followed < this.leaseChanges.heard;
  }

  followLeases(): void {
    this.leaseChanges.heard++;
    if (!this.stopped) this.finding.request();
  }

  refresh(): void {
    if (this.stopped) return;
    this.monitors.forEach(monitor => monitor.refresh());
    this.finding.request();
  }

  /** Works on any replica. Undefined if there is no such target. */
  async loadAfresh(name: string): Promise<FreshLoad | undefined> {
    const monitor = this.monitors.find(({ target }) => target.name === name);
    const target = this.found.find(one => one.name === name);
    if (monitor || !target) return monitor?.loadAfresh();
    if ('fault' in target) throw new TargetError(target.fault);
    const { clusters, database } = this.services;
    return new TargetLoader(this.services, {
      ...target,
      source: this.sourceOf(target),
      reader: () => clusters.asReader(this.reader),
      inventory: () =>
        readInventory(database.knex, this.entityRef, target.found),
    }).loadAfresh();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.failures.mute();
    this.reader.close();
    await this.writing?.catch(() => {});
    await Promise.all(this.monitors.map(monitor => monitor.stop()));
  }

  private async find(): Promise<void> {
    const { clusters, database, scopes, sources } = this.services;
    const { entity, fence } = this.listed;
    const context = {
      clusters: clusters.asReader(this.reader),
      scopes,
      readKnown: () => readTargets(database.knex, [this.entityRef]),
      explain: (error: unknown) => this.failures.explain(error).message,
    };
    const found = await Promise.all(
      sourcesFor(entity, sources).map(source =>
        findTargets(entity, source, context),
      ),
    );
    this.reader.dropUnused();
    // Of two targets with one name, neither may pass for checked.
    const targets = found
      .flat()
      .flatMap((target, index, all): ResolvedTarget[] => {
        const namesakes = all.filter(({ name }) => name === target.name);
        if (namesakes.length === 1) return [target];
        const fault = `Several targets are named ${target.name}`;
        return all.indexOf(namesakes[0]) === index
          ? [{ name: target.name, description: target.description, fault }]
          : [];
      });
    if (!this.stopped) await (this.writing = this.setTargets(targets, fence));
  }

  private async setTargets(
    targets: ResolvedTarget[],
    ownFence: Fence,
  ): Promise<void> {
    const { entityRef, services, monitors: current } = this;
    const fenceOf = ({ description }: ResolvedTarget) =>
      services.leases.ofCluster(description.cluster);
    const { heard } = this.leaseChanges;
    const isNews =
      !this.hasLooked ||
      !isDeepStrictEqual(targets, this.found) ||
      (this.lagsLeases && !(await this.areStored(targets)));
    const kept = current.filter(
      ({ target, fence }) =>
        fence === fenceOf(target) &&
        targets.some(one => isDeepStrictEqual(one, target)),
    );
    this.monitors = kept;
    this.hasLooked = !isNews;
    for (const monitor of current.filter(one => !kept.includes(one)))
      await monitor.stop();
    if (isNews)
      await services.database.change(
        entityRef,
        change => setActiveTargets(change, targets),
        ownFence,
      );
    const added = targets.flatMap(target => {
      const fence = fenceOf(target);
      if (!fence || kept.some(one => one.target.name === target.name))
        return [];
      const entity = () => this.listed.entity;
      const source = this.sourceOf(target);
      const subject = { entityRef, entity, target, source, fence };
      return new TargetMonitor(subject, services);
    });
    this.found = targets;
    this.monitors = [...kept, ...added];
    this.hasLooked = true;
    this.leaseChanges.followed = heard;
    added.forEach(monitor => monitor.refresh());
  }

  /** A replica that has gone may have stored others, such as none while its catalog was empty. */
  private async areStored(targets: ResolvedTarget[]): Promise<boolean> {
    const textOf = (
      list: Array<Pick<ResolvedTarget, 'name' | 'description'>>,
    ) =>
      JSON.stringify(list.map(({ name, description }) => [name, description]));
    const { knex } = this.services.database;
    return (
      textOf(await readTargets(knex, [this.entityRef])) === textOf(targets)
    );
  }

  private sourceOf({ description }: ResolvedTarget): DriftSource {
    return this.services.sources
      .flat()
      .find(({ type }) => type === description.sourceType)!;
  }
}
