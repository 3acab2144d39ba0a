import type { LoggerService } from '@backstage/backend-plugin-api';
import type { ScmIntegrationRegistry } from '@backstage/integration';
import type { TargetProblem } from 'backstage-plugin-drift-common';
import {
  type CheckOptions,
  type DesiredState,
  LiveCheck,
  messageOf,
  planCheck,
  readManifests,
} from 'backstage-plugin-drift-engine';
import type { Clusters } from '../clusters/Clusters';
import type { Database } from '../database/Database';
import { confirmCheck } from '../database/targets';
import type { Repositories } from '../git/Repositories';
import { commitUrl } from '../git/hosts';
import { TargetError, toProblem } from '../targets/problems';
import type { ResolvedTarget, TargetSpec } from '../targets/resolveTargets';
import { type Scope, checkResources, scopesFor } from '../targets/scopes';
import { Job } from './Job';
import { type Outcome, toOutcome } from './outcome';
import { recordOutcome } from './recordOutcome';

export interface MonitorServices {
  checkOptions: CheckOptions;
  clusters: Clusters;
  database: Database;
  integrations: ScmIntegrationRegistry;
  logger: LoggerService;
  repositories: Repositories;
  scopes: Scope[];
}

interface Revision {
  commit: string;
  desired: DesiredState;
}

/** Keeps one target's stored result current: from Git at each refresh, from the cluster at each event. */
export class TargetMonitor {
  private readonly loading = new Job(
    () => this.load(),
    error => this.logFailure(error),
  );
  private readonly recording = new Job(
    () => this.record(),
    error => this.logFailure(error),
  );
  private live?: LiveCheck;
  private lastRead?: Revision;
  /** The revision that `live` follows, or why there is none. */
  private state?: Revision | { problem: TargetProblem };
  private recorded?: string;
  private confirmationDue = false;
  private stopped = false;

  constructor(
    private readonly entityRef: string,
    readonly target: ResolvedTarget,
    private readonly services: MonitorServices,
  ) {}

  refresh(): void {
    if (!this.stopped) this.loading.request();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.live?.close();
    await this.recording.idle();
  }

  private async load(): Promise<void> {
    try {
      if ('fault' in this.target) throw new TargetError(this.target.fault);
      this.state = await this.follow(this.target.spec);
    } catch (error) {
      this.state = { problem: this.explain(error) };
    }
    this.confirmationDue = true;
    this.recording.request();
  }

  private async follow({
    location,
    source,
    cluster: clusterName,
    namespace,
  }: TargetSpec): Promise<Revision> {
    const { clusters, repositories, scopes, checkOptions } = this.services;
    const cluster = clusters.get(clusterName);
    const reach = {
      location,
      repository: source.repository,
      ref: source.ref ?? 'HEAD',
      cluster: clusterName,
    };
    const granted = scopesFor(scopes, reach, namespace);

    const remote = repositories.get(source.repository);
    const commit = await remote.resolve(source.ref);
    if (this.lastRead?.commit !== commit) {
      const desired = await remote.withCheckout(commit, checkout =>
        readManifests(source.path, { checkout }),
      );
      this.lastRead = { commit, desired };
    }
    const revision = this.lastRead;

    const plan = await planCheck(
      revision.desired.objects,
      cluster.discovery,
      namespace,
    );
    // Without its kind's description, an object's namespace is a guess; and it will not be read.
    const toRead = plan.objects.filter(
      ({ placement }) => placement.is === 'served',
    );
    checkResources(
      granted,
      reach,
      toRead.map(({ resource }) => resource),
    );
    if (!this.stopped)
      this.live ??= new LiveCheck(cluster.watches, checkOptions, () =>
        this.recording.request(),
      );
    await this.live?.follow(plan);
    return revision;
  }

  private async record(): Promise<void> {
    const { entityRef, target, services } = this;
    const outcome = this.stopped ? undefined : this.outcome();
    if (!outcome) return;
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
      if (!report || !('spec' in target)) return undefined;
      return toOutcome(report, {
        entityRef,
        target: target.name,
        cluster: target.spec.cluster,
        revision: state.commit,
        revisionUrl: commitUrl(
          target.spec.source.repository,
          state.commit,
          this.services.integrations,
        ),
        skippedFiles: state.desired.skippedFiles,
      });
    } catch (error) {
      return { problem: this.explain(error), findings: [] };
    }
  }

  private explain(error: unknown): TargetProblem {
    const problem = toProblem(error);
    if (!problem) this.logFailure(error);
    return (
      problem ?? {
        type: 'source',
        message:
          "The check failed unexpectedly; the backend's log has the cause",
      }
    );
  }

  private logFailure(error: unknown): void {
    if (this.stopped) return;
    const message = `Could not check target ${this.target.name} of ${this.entityRef}: ${messageOf(error)}`;
    this.services.logger.error(
      message,
      error instanceof Error ? error : undefined,
    );
  }
}
