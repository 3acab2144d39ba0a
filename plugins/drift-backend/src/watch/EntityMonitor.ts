import { type Entity, stringifyEntityRef } from '@backstage/catalog-model';
import { ObjectReader } from 'backstage-plugin-drift-engine';
import {
  type ClusterReader,
  type DriftSource,
  TargetError,
} from 'backstage-plugin-drift-node';
import { isDeepStrictEqual } from 'node:util';
import type { Fence } from '../database/Database';
import {
  readInventory,
  readTargets,
  setActiveTargets,
} from '../database/targets';
import { FailureLog } from '../services/FailureLog';
import type { Leases } from '../services/leases/Leases';
import { Job } from '../util/Job';
import { endsWithin } from '../util/pacing';
import { type ResolvedTarget, findAllTargets } from './findTargets';
import { TargetAccess } from './loading/TargetAccess';
import { TargetLoader } from './loading/TargetLoader';
import { SlowClusters } from './SlowClusters';
import { type MonitorServices, TargetMonitor } from './TargetMonitor';

const PATIENCE_MS = 2000;

export interface EntityServices extends MonitorServices {
  leases: Leases;
  /** In tiers: see `sourcesFor`. */
  sources: DriftSource[][];
}

/** Finds an entity's targets, and keeps a monitor for each whose cluster this replica watches. */
export class EntityMonitor {
  private hasLooked = false;
  private hasSearchedAll = false;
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
    return this.hasSearchedAll && this.hasLooked && !this.lagsLeases;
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
  loaderOf(name: string): TargetLoader | undefined {
    const monitor = this.monitors.find(({ target }) => target.name === name);
    if (monitor?.loader instanceof TargetLoader) return monitor.loader;
    const target = monitor?.target ?? this.found.find(one => one.name === name);
    if (!target) return undefined;
    if ('fault' in target) throw new TargetError(target.fault);
    const { clusters, database } = this.services;
    const reader = () => clusters.asReader(this.reader);
    const entity = () => this.listed.entity;
    return new TargetLoader(this.services, {
      ...target,
      access: new TargetAccess(this.services, { ...target, entity, reader }),
      source: this.sourceOf(target),
      reader,
      inventory: () =>
        readInventory(database.knex, this.entityRef, target.found),
    });
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.failures.mute();
    this.reader.close();
    await this.writing?.catch(() => {});
    await Promise.all(this.monitors.map(monitor => monitor.stop()));
  }

  private async find(): Promise<void> {
    const { entity, fence } = this.listed;
    const slowClusters = new SlowClusters(
      this.services.clusters.asReader(this.reader),
    );
    const everywhere = this.search(entity, slowClusters.reader);
    while (!(await endsWithin(everywhere, PATIENCE_MS)) && !this.stopped) {
      const prompt = slowClusters.leaveOut();
      const soFar = prompt ? await this.search(entity, prompt) : [];
      await this.goAhead(soFar, fence);
    }
    const targets = await everywhere;
    this.reader.dropUnused();
    await this.follow(targets, fence);
    this.hasSearchedAll = true;
  }

  /** A slow cluster delays neither the targets found in others, nor the takeover of the known ones. */
  private async goAhead(soFar: ResolvedTarget[], fence: Fence): Promise<void> {
    const known = this.found;
    const isNew = (target: ResolvedTarget) =>
      !('fault' in target) &&
      !known.some(one => isDeepStrictEqual(one, target));
    // That a cluster is late is no fault of a target which it has given before.
    const orKnown = (target: ResolvedTarget) =>
      ('fault' in target && known.find(({ name }) => name === target.name)) ||
      target;
    if (soFar.some(isNew)) await this.follow(soFar.map(orKnown), fence);
    else if (this.hasLooked && this.lagsLeases) await this.follow(known, fence);
  }

  private search(
    entity: Entity,
    clusters: ClusterReader,
  ): Promise<ResolvedTarget[]> {
    const { database, integrations, scopes, sources } = this.services;
    return findAllTargets(entity, sources, {
      clusters,
      integrations,
      scopes,
      deploymentNamed: id => this.services.deployments.named(id),
      readKnown: () => readTargets(database.knex, [this.entityRef]),
      explain: error => this.failures.explain(error).message,
    });
  }

  private async follow(targets: ResolvedTarget[], fence: Fence): Promise<void> {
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
