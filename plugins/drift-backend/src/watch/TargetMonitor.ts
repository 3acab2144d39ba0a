import type { LoggerService } from '@backstage/backend-plugin-api';
import type { Entity } from '@backstage/catalog-model';
import type { TargetProblem } from 'backstage-plugin-drift-common';
import {
  type ClusterReport,
  ObjectReader,
} from 'backstage-plugin-drift-engine';
import { type DriftSource, TargetError } from 'backstage-plugin-drift-node';
import type { TargetKey } from '../database/checkTimes';
import type { Fence } from '../database/Database';
import { readInventory } from '../database/targets';
import { isDiscovered } from '../model/discovery/location';
import { isSameRevision } from '../model/history/revisions';
import type { Deployments } from '../services/Deployments';
import { FailureLog } from '../services/FailureLog';
import { Job } from '../util/Job';
import type { ResolvedTarget } from './findTargets';
import { type AccessServices, TargetAccess } from './loading/TargetAccess';
import {
  type Followed,
  type FollowerServices,
  TargetFollower,
} from './loading/TargetFollower';
import { type LoaderServices, TargetLoader } from './loading/TargetLoader';
import type { NamespaceMember } from './namespaces/NamespaceMember';
import type { Namespaces } from './namespaces/Namespaces';
import { type Outcome, toOutcome } from './recording/outcome';
import { OutcomeStore } from './recording/OutcomeStore';
import type { CheckBatches } from './recording/CheckBatches';
import type { CheckRound } from './recording/CheckRound';
import type { RecordingQueue } from './recording/RecordingQueue';

const RETRY_AFTER_MS = 5000;

/** A check that a scan, a push or a person asked for has been stored. */
export interface FinishedCheck {
  entityRef: string;
  target: string;
  cluster?: string;
  problem?: TargetProblem;
  hasFindings: boolean;
}

export interface MonitorServices
  extends AccessServices, FollowerServices, LoaderServices {
  deployments: Deployments;
  checkBatches: CheckBatches;
  recordingQueue: RecordingQueue;
  onCheck(check: FinishedCheck): void;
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
  private readonly follower?: TargetFollower;
  private readonly isDiscovered: boolean;
  private readonly failures: FailureLog;
  private readonly reader: ObjectReader;
  private readonly member: NamespaceMember;
  private readonly outcomes: OutcomeStore;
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
  /** What the watches follow, or why there is nothing. */
  private state?: Followed | { problem: TargetProblem };
  private inventory?: ClusterReport['inventory'];
  private readonly key: TargetKey;
  private round?: CheckRound;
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
    this.key = { entityRef, name: target.name };
    this.target = target;
    this.fence = subject.fence;
    this.outcomes = new OutcomeStore(services, this.identity, this.fence);
    this.isDiscovered = isDiscovered(entity());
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
    if (this.loader instanceof TargetLoader)
      this.follower = new TargetFollower(services, {
        entityRef,
        name: target.name,
        isDiscovered: this.isDiscovered,
        loader: this.loader,
        member: this.member,
        onChange: () => this.recording.request(),
      });
  }

  get repositories(): string[] {
    return this.loader instanceof TargetError
      ? []
      : [...this.loader.repositories];
  }

  refresh(): void {
    if (!this.stopped) this.loading.request();
  }

  /** The next check belongs to a scan. */
  join(round: CheckRound): void {
    (this.round = round).expect(this.key);
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.failures.mute();
    this.member.leave();
    this.reader.close();
    this.follower?.stop();
    await this.recording.idle();
    await this.round?.withdraw(this.key);
  }

  private async load(): Promise<void> {
    try {
      if (!this.state) await this.leaveUnconfirmed();
      if (!this.follower) throw this.loader;
      this.state = await this.follower.followGit();
      this.reader.dropUnused();
    } catch (error) {
      this.state = await this.stateAfter(error);
    }
    this.confirmationDue = true;
    this.recording.request();
  }

  private async stateAfter(error: unknown) {
    const problem = this.failures.explain(error);
    // If that cannot be told either, the next load tries again.
    const isConfirmed = await this.leaveUnconfirmed().catch(() => true);
    if (!isConfirmed) this.follower?.forgetRender();
    try {
      return (
        (await this.follower?.followWithoutGit(error, problem)) ?? { problem }
      );
    } catch (second) {
      // A refusal says what to do; any other fault is Git's again.
      const isRefusal = second instanceof TargetError;
      return { problem: isRefusal ? this.failures.explain(second) : problem };
    }
  }

  /** An Unknown target holds up the search of its namespaces, which it must not do in another team's. Tells whether it keeps all. */
  private async leaveUnconfirmed(): Promise<boolean> {
    const { namespaces } = this.member;
    const confirmed = await this.access.confirmedOf(namespaces);
    this.member.keepTo(confirmed);
    return namespaces.every(name => confirmed.includes(name));
  }

  private async record(): Promise<void> {
    const { target, services, follower } = this;
    if (!this.stopped) await this.outcomes.settle();
    const outcome = this.stopped ? undefined : this.outcome();
    if (!outcome) return;
    const result = 'result' in outcome ? outcome.result : undefined;
    const problem = 'problem' in outcome ? outcome.problem : result?.gap;
    this.member.setKnown(result !== undefined && problem?.type !== 'source');
    const { confirmationDue } = this;
    const gitChanges = follower?.gitChanges;
    this.confirmationDue = false;
    const isStored = await this.outcomes.store(outcome, follower?.live, {
      gitChanges,
      whereIs: resource => this.member.whereIs(resource),
      takesOver:
        result && !this.isDiscovered
          ? services.deployments.heldBy({
              ...target.description,
              ...result,
              name: target.name,
            })
          : [],
    });
    if (confirmationDue && !this.round?.confirm(this.key) && !isStored)
      await services.checkBatches.confirm(this.key, this.fence);
    // The database has the causes now. A value that returns later is somebody's edit.
    if (result && follower && follower.gitChanges === gitChanges)
      follower.gitChanges = undefined;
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
      const report = this.follower?.live?.report(new Date());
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
