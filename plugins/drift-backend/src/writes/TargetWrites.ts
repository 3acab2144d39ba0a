import { ConflictError, InputError, NotFoundError } from '@backstage/errors';
import type {
  DeployRequest,
  RevertRequest,
  RevertResult,
  TargetRevertRequest,
} from 'backstage-plugin-drift-common';
import {
  CannotWrite,
  formatResource,
  getString,
  resourceKey,
} from 'backstage-plugin-drift-engine';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Core } from '../Core';
import type { EntityChange } from '../database/Database';
import { type StoredFinding, withoutHash } from '../database/findings';
import { deleteHolds } from '../database/healHolds';
import { type UserCredentials, actorOf } from '../http/callers';
import { admitToEntity, admitToFinding } from './admission';
import { newestCommit, requireDeployable } from './deploy';
import { DeployedState } from './deployed/DeployedState';
import { UnprocessableError } from './errors';
import { previewIdOf } from './previewId';
import { EXCEPTED, readSituation, requireKnownTarget } from './situation';
import { Workbench } from './Workbench';
import {
  type Goal,
  type Prepared,
  type Skip,
  type Step,
  isBlocked,
  planWrites,
} from './writePlan';
import { requireWritesAllowed } from './Writer';

// A new kind is served a moment after its definition is stored.
const WAITS_FOR_KIND = 40;
const WAIT_FOR_KIND_MS = 250;

type Done = Step & { writeId?: string };

/** What a person has asked for. */
interface Act {
  type: 'write.reverted' | 'write.deployed';
  actor: string;
  entityRef: string;
  /** With it, what would be skipped is an error. */
  only?: StoredFinding;
}

/** Reverts findings to what was deployed, or deploys the newest commit, when a person asks. */
export class TargetWrites {
  constructor(private readonly core: Core) {}

  async revertFinding(
    credentials: UserCredentials,
    findingId: string,
    request: RevertRequest,
  ): Promise<RevertResult> {
    const finding = await admitToFinding(
      this.core,
      credentials,
      findingId,
      'revert',
    );
    const { entityRef, target } = finding;
    const actor = actorOf(credentials);
    return this.run(
      { type: 'write.reverted', actor, entityRef, only: finding },
      { ...request, target },
    );
  }

  async revertTarget(
    credentials: UserCredentials,
    entityRef: string,
    request: TargetRevertRequest,
  ): Promise<RevertResult> {
    await admitToEntity(this.core, credentials, entityRef, 'revert');
    const actor = actorOf(credentials);
    return this.run({ type: 'write.reverted', actor, entityRef }, request);
  }

  async deployTarget(
    credentials: UserCredentials,
    entityRef: string,
    request: DeployRequest,
  ): Promise<RevertResult> {
    await admitToEntity(this.core, credentials, entityRef, 'deploy');
    const actor = actorOf(credentials);
    return this.run({ type: 'write.deployed', actor, entityRef }, request);
  }

  private async run(
    act: Act,
    request: RevertRequest & TargetRevertRequest,
  ): Promise<RevertResult> {
    const { database, hashKey } = this.core;
    const { entityRef, only } = act;
    const { dryRun = false } = request;
    await requireWritesAllowed(database.knex);
    const { target, asked, excepted } = await this.select(act, request);
    if (only && excepted.length) throw new UnprocessableError(EXCEPTED);
    const bench = await Workbench.open(this.core, entityRef, target.name);
    const deploys = act.type === 'write.deployed';
    if (deploys) requireDeployable(bench, target, [...asked, ...excepted]);
    const goalOn = (opened: Workbench): Goal =>
      deploys
        ? newestCommit(opened)
        : new DeployedState(database.knex, opened, target.deployedRevision);
    const { steps, skips } = await planWrites(goalOn(bench), asked);
    if (only && skips.length) throw skips[0].error;

    const previewId = previewIdOf(hashKey, steps);
    const versionOf = ({ write }: Step) =>
      getString(write?.live, 'metadata', 'resourceVersion');
    const resourceVersion =
      steps.length === 1 ? versionOf(steps[0]) : undefined;
    if (
      (request.previewId ?? previewId) !== previewId ||
      (request.resourceVersion ?? resourceVersion) !== resourceVersion
    )
      throw new ConflictError(
        'The cluster or Git has changed since the preview. Preview again.',
      );

    const done: Done[] = dryRun ? steps : [];
    for (const step of dryRun ? [] : steps) {
      try {
        requireConfirmation(step, request);
        const { write } = step;
        const prepared = write
          ? { ...step, write }
          : await this.prepareLate(bench, step, goalOn);
        const writeId = await this.make(act, bench, prepared);
        done.push({ ...step, ...prepared, writeId });
      } catch (error) {
        // Once something is written, the caller must hear what.
        if (only || !(error instanceof Error)) throw error;
        skips.push({ findings: step.findings, error });
      }
    }
    const left: Skip = { findings: excepted, error: new Error(EXCEPTED) };
    const [revision, another] = new Set(
      done.flatMap(step => step.revision ?? []),
    );
    return {
      dryRun,
      previewId,
      resourceVersion,
      revision: another ? undefined : revision,
      steps: done.map(step => ({
        action: step.action,
        resource: step.resource,
        resourceVersion: versionOf(step),
        findings: step.findings.map(withoutHash),
        writeId: step.writeId,
      })),
      skipped: [...skips, left].flatMap(({ findings, error }) =>
        findings.map(finding => ({
          finding: withoutHash(finding),
          reason: error.message,
        })),
      ),
    };
  }

  private async select(
    { entityRef, only }: Act,
    { target, resource }: TargetRevertRequest,
  ) {
    const { database, settings } = this.core;
    const situation = await database.snapshot(tx =>
      readSituation(tx, settings, entityRef),
    );
    const known = requireKnownTarget(situation, target);
    const chosen = situation.findings.filter(({ id, difference, ...own }) => {
      if (only) return id === only.id;
      if (own.target !== target) return false;
      return resource
        ? resourceKey(difference.resource) === resourceKey(resource)
        : difference.type !== 'unmanaged';
    });
    if (only && !chosen.length)
      throw new NotFoundError('The finding has been resolved');
    return {
      target: known,
      asked: chosen.filter(({ exceptionId }) => !exceptionId),
      excepted: chosen.filter(({ exceptionId }) => exceptionId),
    };
  }

  private async make(
    { type, actor }: Act,
    bench: Workbench,
    { write, findings, revision, leavesGitAhead }: Prepared,
  ) {
    const { database, writer } = this.core;
    const writeId = await writer.write(
      {
        ...bench.identity,
        type,
        actor,
        findings,
        revision,
        leavesGitAhead,
        refusal: bench.grant.toObject(write.resource),
        guard: change => this.requireUnexcepted(change, findings),
      },
      write,
    );
    // A person has looked, so self-heal may try again.
    await deleteHolds(
      database.knex,
      findings.map(({ id }) => id),
    );
    return writeId;
  }

  /** An approval may have come while the write was being prepared. */
  private async requireUnexcepted(
    { tx, entityRef }: EntityChange,
    asked: StoredFinding[],
  ) {
    const { findings } = await readSituation(tx, this.core.settings, entityRef);
    const ids = new Set(asked.map(({ id }) => id));
    if (findings.some(({ id, exceptionId }) => exceptionId && ids.has(id)))
      throw new UnprocessableError(EXCEPTED);
  }

  private async prepareLate(
    { identity, target }: Workbench,
    { findings }: Step,
    goalOn: (bench: Workbench) => Goal,
  ): Promise<Prepared> {
    for (let waits = 0; ; waits++) {
      target.cluster.discovery.refresh();
      try {
        const bench = await Workbench.open(
          this.core,
          identity.entityRef,
          identity.target,
        );
        if (bench.target.loaded.revision !== target.loaded.revision)
          throw new CannotWrite('Git has changed meanwhile', 'changed');
        return await goalOn(bench).prepare(findings);
      } catch (error) {
        // Between a kind and its schema, the target is Unknown.
        const mayPass = isBlocked(error) || error instanceof UnprocessableError;
        if (!mayPass || waits === WAITS_FOR_KIND) throw error;
        await sleep(WAIT_FOR_KIND_MS);
      }
    }
  }
}

function requireConfirmation(
  { action, resource, findings: [{ id }] }: Step,
  { confirmDeletions = [] }: RevertRequest,
): void {
  if (action === 'delete' && !confirmDeletions.includes(id))
    throw new InputError(
      `Deleting ${formatResource(resource)} needs its own confirmation: name ${id} in confirmDeletions`,
    );
}
