import type { LoggerService } from '@backstage/backend-plugin-api';
import type { Entity } from '@backstage/catalog-model';
import type { TargetProblem } from 'backstage-plugin-drift-common';
import {
  type CheckOptions,
  LiveCheck,
  ObjectReader,
  type ClusterReport,
  planCheck,
  requireObjects,
} from 'backstage-plugin-drift-engine';
import type {
  DriftSource,
  LoadedSource,
  SourceTarget,
} from 'backstage-plugin-drift-node';
import type { Clusters } from '../clusters/Clusters';
import type { Database } from '../database/Database';
import { confirmCheck, readInventory } from '../database/targets';
import type { Member } from '../namespaces/Member';
import type { Namespaces } from '../namespaces/Namespaces';
import { locationOf } from '../targets/location';
import { Grant, coversNamespace } from '../targets/Grant';
import type { ResolvedTarget } from '../targets/findTargets';
import { TargetError } from '../targets/problems';
import type { Scope } from '../targets/scopes';
import { FailureLog } from './FailureLog';
import { Job } from './Job';
import { Memo } from './Memo';
import { type LoadServices, createLoadContext } from './loadContext';
import { type Outcome, toOutcome } from './outcome';
import { recordOutcome } from './recordOutcome';

export interface MonitorServices extends LoadServices {
  checkOptions: CheckOptions;
  clusters: Clusters;
  database: Database;
  logger: LoggerService;
  namespaces: Namespaces;
  scopes: Scope[];
}

/** Keeps one target's stored result current: from its source at each refresh, from the cluster at each event. */
export class TargetMonitor {
  readonly target: ResolvedTarget;
  private readonly entityRef: string;
  private readonly source: DriftSource;
  private readonly failures: FailureLog;
  private readonly reader: ObjectReader;
  private readonly member: Member;
  private readonly memo = new Memo();
  private readonly loading = new Job(
    () => this.load(),
    error => this.failures.log(error),
  );
  private readonly recording = new Job(
    () => this.record(),
    error => this.failures.log(error),
  );
  private live?: LiveCheck;
  /** What `live` follows, or why there is nothing. */
  private state?: LoadedSource | { problem: TargetProblem };
  private inventory?: ClusterReport['inventory'];
  private recorded?: string;
  private confirmationDue = false;
  private stopped = false;

  constructor(
    subject: {
      entityRef: string;
      entity: () => Entity;
      target: ResolvedTarget;
      source: DriftSource;
    },
    private readonly services: MonitorServices,
  ) {
    const { entityRef, entity, target, source } = subject;
    this.entityRef = entityRef;
    this.target = target;
    this.source = source;
    this.failures = new FailureLog(
      services.logger,
      `check target ${target.name} of ${entityRef}`,
    );
    this.reader = new ObjectReader(
      name => services.clusters.get(name),
      () => this.refresh(),
    );
    const { cluster = '', namespace = '' } = target.description;
    // An Unknown target holds up its namespace's search, which it must not do where it has no business.
    const mayEnter = coversNamespace(services.scopes, {
      location: locationOf(entity()),
      cluster,
      namespace,
    });
    this.member = services.namespaces.join(
      {
        entityRef,
        entity,
        target: target.name,
        cluster,
        namespace: mayEnter ? namespace : undefined,
      },
      () => this.recording.request(),
    );
  }

  refresh(): void {
    if (!this.stopped) this.loading.request();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.failures.mute();
    this.member.leave();
    this.reader.close();
    this.live?.close();
    await this.recording.idle();
  }

  private async load(): Promise<void> {
    try {
      if ('fault' in this.target) throw new TargetError(this.target.fault);
      this.state = await this.follow(this.target.found, this.target.location);
      this.reader.dropUnused();
      this.memo.dropUnused();
    } catch (error) {
      this.state = { problem: this.failures.explain(error) };
    }
    this.confirmationDue = true;
    this.recording.request();
  }

  private async follow(
    found: SourceTarget,
    location: string,
  ): Promise<LoadedSource> {
    const { clusters, database, scopes, checkOptions } = this.services;
    const cluster = clusters.get(found.cluster);
    const grant = new Grant(scopes, { ...found, location });
    const context = createLoadContext(this.services, {
      location,
      cluster,
      grant,
      memo: this.memo,
      clusters: clusters.asReader(this.reader),
    });
    const loaded = await this.source.load(found, context);
    const desired = requireObjects(
      loaded.desired,
      found.source?.path ?? 'The source',
    );

    // Where the source keeps no record of what it deployed, what earlier checks saw stands in.
    this.inventory ??= await readInventory(
      database.knex,
      this.entityRef,
      found,
    );
    const deployed = desired.deployed ?? this.inventory;
    const plan = await planCheck(
      { ...desired, deployed },
      cluster.discovery,
      found.namespace,
      resource => grant.covers(resource),
    );
    // Without its kind's description, an object's namespace is a guess; and it will not be read.
    grant.requireResources(
      plan.objects
        .filter(({ placement }) => placement.is === 'served')
        .map(({ resource }) => resource),
    );
    if (!this.stopped)
      this.live ??= new LiveCheck(cluster.watches, checkOptions, () =>
        this.recording.request(),
      );
    await this.live?.follow(plan);
    this.member.declare(plan, loaded.deployer?.object);
    return loaded;
  }

  private async record(): Promise<void> {
    const { entityRef, target, services } = this;
    const outcome = this.stopped ? undefined : this.outcome();
    if (!outcome) return;
    this.member.setKnown('result' in outcome);
    const { confirmationDue } = this;
    this.confirmationDue = false;
    const text = JSON.stringify(outcome);
    if (text !== this.recorded) {
      await services.database.change(entityRef, change =>
        recordOutcome(change, target.name, outcome),
      );
      this.recorded = text;
    } else if (confirmationDue) {
      await confirmCheck(
        services.database.knex,
        entityRef,
        target.name,
        'result' in outcome,
      );
    }
  }

  private outcome(): Outcome | undefined {
    const { state, target, entityRef } = this;
    if (!state || 'problem' in state)
      return state && { problem: state.problem, findings: [] };
    try {
      const report = this.live?.report(new Date());
      if (!report) return undefined;
      const shared = this.member.amongOthers(report);
      if (!report.errors.length) this.inventory = shared.inventory;
      const { desired, ...source } = state;
      return toOutcome(
        shared,
        { ...source, skippedFiles: desired.skippedFiles },
        {
          entityRef,
          target: target.name,
          cluster: target.description.cluster,
        },
      );
    } catch (error) {
      return { problem: this.failures.explain(error), findings: [] };
    }
  }
}
