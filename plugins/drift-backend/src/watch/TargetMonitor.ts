import type { LoggerService } from '@backstage/backend-plugin-api';
import type { Entity } from '@backstage/catalog-model';
import type { TargetProblem } from 'backstage-plugin-drift-common';
import {
  type CheckOptions,
  type ClusterReport,
  LiveCheck,
  ObjectReader,
} from 'backstage-plugin-drift-engine';
import type { DriftSource, LoadedSource } from 'backstage-plugin-drift-node';
import type { Database, Fence } from '../database/Database';
import { readInventory } from '../database/targets';
import { type GitChanges } from '../model/history/gitChanges';
import { isSameRevision } from '../model/history/revisions';
import { TargetError } from '../model/problems';
import type { GrantSubject } from '../model/scopes/coverage';
import type { Disguises } from '../services/Disguises';
import { FailureLog } from '../services/FailureLog';
import { Job } from '../util/Job';
import type { ResolvedTarget } from './findTargets';
import { GitChangeFinder } from './GitChangeFinder';
import { Memo } from './loading/Memo';
import { type AccessServices, TargetAccess } from './loading/TargetAccess';
import { type LoaderServices, TargetLoader } from './loading/TargetLoader';
import type { NamespaceMember } from './namespaces/NamespaceMember';
import type { Namespaces } from './namespaces/Namespaces';
import { type Outcome, toOutcome } from './recording/outcome';
import { OutcomeStore } from './recording/OutcomeStore';
import type { UnchangedChecks } from './recording/UnchangedChecks';

const RETRY_AFTER_MS = 5000;

/** A check that a scan, a push or a person asked for has been stored. */
export interface FinishedCheck {
  entityRef: string;
  target: string;
  cluster?: string;
  problem?: TargetProblem;
  hasFindings: boolean;
}

export interface MonitorServices extends AccessServices, LoaderServices {
  checkOptions: CheckOptions;
  disguises: Disguises;
  unchangedChecks: UnchangedChecks;
  onCheck(check: FinishedCheck): void;
  database: Database;
  logger: LoggerService;
  namespaces: Namespaces;
}

/** Keeps one target's stored result current: from its source at each refresh, from the cluster at each event. */
export class TargetMonitor {
  readonly fence: Fence;
  readonly target: ResolvedTarget;
  private readonly entityRef: string;
  private readonly access: TargetAccess;
  readonly loader: TargetLoader | TargetError;
  private readonly gitChangeFinder: GitChangeFinder;
  private readonly failures: FailureLog;
  private readonly reader: ObjectReader;
  private readonly member: NamespaceMember;
  private readonly outcomes: OutcomeStore;
  private readonly memo = new Memo();
  private readonly loading = new Job(
    () => this.load(),
    error => this.failures.log(error),
  );
  private readonly recording = new Job(
    () => this.record(),
    error => {
      this.failures.log(error);
      // The database may be back long before the next scan.
      setTimeout(() => this.recording.request(), RETRY_AFTER_MS).unref();
    },
    'urgent',
  );
  private live?: LiveCheck;
  /** What `live` follows, or why there is nothing. */
  private state?:
    (LoadedSource & { subject: GrantSubject }) | { problem: TargetProblem };
  private inventory?: ClusterReport['inventory'];
  private gitChanges?: GitChanges;
  private confirmationDue = false;
  private stopped = false;

  constructor(
    subject: {
      entityRef: string;
      entity: () => Entity;
      target: ResolvedTarget;
      source: DriftSource;
      fence: Fence;
    },
    private readonly services: MonitorServices,
  ) {
    const { entityRef, entity, target, source } = subject;
    this.entityRef = entityRef;
    this.target = target;
    this.fence = subject.fence;
    this.outcomes = new OutcomeStore(
      services.database,
      this.identity,
      this.fence,
    );
    this.gitChangeFinder = new GitChangeFinder(services.database, {
      entityRef,
      name: target.name,
    });
    const reader = () => services.clusters.asReader(this.reader);
    this.access = new TargetAccess(services, { ...target, entity, reader });
    this.loader =
      'fault' in target
        ? new TargetError(target.fault)
        : new TargetLoader(services, {
            ...target,
            source,
            access: this.access,
            reader,
            onFreshLoad: loaded => {
              const { state } = this;
              if (
                !state ||
                'problem' in state ||
                !isSameRevision(state, loaded)
              )
                this.refresh();
            },
            inventory: async () =>
              (this.inventory ??= await readInventory(
                services.database.knex,
                entityRef,
                target.found,
              )),
          });
    this.failures = new FailureLog(
      services.logger,
      `check target ${target.name} of ${entityRef}`,
    );
    this.reader = new ObjectReader(
      name => services.clusters.get(name),
      () => this.refresh(),
    );
    const { cluster = '', namespace = '' } = target.description;
    this.member = services.namespaces.join(
      {
        entityRef,
        entity,
        target: target.name,
        cluster,
        namespace,
        fence: this.fence,
      },
      () => this.recording.request(),
    );
  }

  get repositories(): string[] {
    return this.loader instanceof TargetError
      ? []
      : [...this.loader.repositories];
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
      if (!this.state) await this.leaveUnconfirmed();
      if (this.loader instanceof TargetError) throw this.loader;
      await this.follow(this.loader);
      this.reader.dropUnused();
      this.memo.dropUnused();
    } catch (error) {
      this.state = { problem: this.failures.explain(error) };
      // If that cannot be told either, the next load tries again.
      await this.leaveUnconfirmed().catch(() => {});
    }
    this.confirmationDue = true;
    this.recording.request();
  }

  /** An Unknown target holds up the search of its namespaces, which it must not do in another team's. */
  private async leaveUnconfirmed(): Promise<void> {
    this.member.keepTo(await this.access.confirmedOf(this.member.namespaces));
  }

  private async follow(loader: TargetLoader): Promise<void> {
    const target = await loader.load(this.memo);
    if (this.stopped) return;
    const { cluster, loaded, plan } = target;
    const live = (this.live ??= new LiveCheck(
      cluster.watches,
      {
        ...this.services.checkOptions,
        peopleOn: object =>
          this.services.disguises.on(cluster.client.name, object),
        isDeclaredElsewhere: resource =>
          this.member.whereIs(resource) === 'declared',
      },
      () => this.recording.request(),
    ));
    const gitChanges = await this.gitChangeFinder.examine(target, loader, live);
    await live.follow(plan);
    this.gitChanges = gitChanges ?? this.gitChanges;
    this.member.declare(plan, target.namespaces, loaded.deployer?.object);
    this.state = { ...loaded, subject: target.grant.subject };
  }

  private async record(): Promise<void> {
    const { entityRef, target, services } = this;
    if (!this.stopped) await this.outcomes.settle();
    const outcome = this.stopped ? undefined : this.outcome();
    if (!outcome) return;
    const problem = 'problem' in outcome ? outcome.problem : undefined;
    this.member.setKnown(!problem);
    const { confirmationDue, gitChanges } = this;
    this.confirmationDue = false;
    const isStored = await this.outcomes.store(outcome, this.live, {
      gitChanges,
      whereIs: resource => this.member.whereIs(resource),
    });
    if (!isStored && confirmationDue) {
      const check = { entityRef, name: target.name, worked: !problem };
      await services.unchangedChecks.add(check, this.fence);
    }
    // The database has the causes now. A value that returns later is somebody's edit.
    if (!problem && this.gitChanges === gitChanges) this.gitChanges = undefined;
    const hasFindings = outcome.findings.length > 0;
    if (confirmationDue)
      services.onCheck({ ...this.identity, problem, hasFindings });
  }

  private get identity() {
    const { name, description } = this.target;
    return {
      entityRef: this.entityRef,
      target: name,
      cluster: description.cluster,
    };
  }

  private outcome(): Outcome | undefined {
    const { state } = this;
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
        this.identity,
      );
    } catch (error) {
      return { problem: this.failures.explain(error), findings: [] };
    }
  }
}
