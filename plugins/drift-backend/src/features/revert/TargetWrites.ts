import { ConflictError, InputError, NotFoundError } from '@backstage/errors';
import type {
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
import type { Database, EntityChange } from '../../database/Database';
import { deleteHealHolds } from '../../database/healHolds';
import { readCurrentEntity } from '../../database/states';
import { UnprocessableError } from '../../model/errors';
import { type StoredFinding, withoutHash } from '../../model/finding';
import { isSameRevision } from '../../model/history/revisions';
import type { Settings } from '../../model/settings';
import { EXCEPTED, requireKnownTarget } from '../../model/status/currentEntity';
import {
  type DeployerServices,
  requireOpen,
} from '../../services/writes/deployerWrites';
import type { Writer } from '../../services/writes/Writer';
import { requireWritesAllowed } from '../../services/writes/Writer';
import { passes } from '../../util/lists';
import { DeployedState } from '../../watch/repair/DeployedState';
import { FreshTarget } from '../../watch/repair/FreshTarget';
import type { FreshTargets } from '../../watch/repair/FreshTargets';
import { previewIdOf } from '../../watch/repair/previewId';
import {
  type Goal,
  type Prepared,
  type Skip,
  type Step,
  isBlocked,
  planWrites,
} from '../../watch/repair/writePlan';
import { newestCommit, requireDeployable } from './deploy';

// A new kind is served a moment after its definition is stored.
const WAITS_FOR_KIND = 40;
const WAIT_FOR_KIND_MS = 250;

type Done = Step & { writeId?: string };

/** What a person has asked for. */
export interface Act {
  type: 'write.reverted' | 'write.deployed';
  actor: string;
  entityRef: string;
  /** With it, what would be skipped is an error. */
  only?: StoredFinding;
}

export interface RevertServices extends DeployerServices {
  database: Database;
  freshTargets: FreshTargets;
  hashKey: string;
  settings: Settings;
  writer: Writer;
}

/** Reverts findings to what was deployed, or deploys the newest commit, when a person asks. */
export class TargetWrites {
  constructor(private readonly services: RevertServices) {}

  async run(
    act: Act,
    request: RevertRequest & TargetRevertRequest,
  ): Promise<RevertResult> {
    const { database, hashKey } = this.services;
    const { entityRef, only } = act;
    const { dryRun = false } = request;
    await requireWritesAllowed(database.knex);
    const { target, asked, excepted } = await this.select(act, request);
    if (only && excepted.length) throw new UnprocessableError(EXCEPTED);
    await requireOpen(this.services, target.deployer?.resource);
    const fresh = await this.services.freshTargets.open(entityRef, target.name);
    const deploys = act.type === 'write.deployed';
    if (deploys) requireDeployable(fresh, target, [...asked, ...excepted]);
    const goalOn = (opened: FreshTarget): Goal =>
      deploys
        ? newestCommit(opened)
        : new DeployedState(database.knex, opened, target.deployedRevision);
    const { steps, skips } = await planWrites(goalOn(fresh), asked);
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
          : await this.prepareLate(fresh, step, goalOn);
        const writeId = await this.make(act, fresh, prepared);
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
    { target, resource, findingIds }: TargetRevertRequest,
  ) {
    const { database, settings } = this.services;
    const entity = await database.snapshot(tx =>
      readCurrentEntity(tx, settings, entityRef),
    );
    const known = requireKnownTarget(entity, target);
    const chosen = entity.findings.filter(({ id, difference, ...own }) => {
      if (only) return id === only.id;
      if (own.target !== target || !passes(findingIds, id)) return false;
      return resource
        ? resourceKey(difference.resource) === resourceKey(resource)
        : findingIds || difference.type !== 'unmanaged';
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
    fresh: FreshTarget,
    { write, findings, revision, leavesGitAhead }: Prepared,
  ) {
    const { database, writer } = this.services;
    const writeId = await writer.write(
      {
        ...fresh.identity,
        type,
        actor,
        findings,
        revision,
        leavesGitAhead,
        refusal: fresh.grant.toObject(write.resource),
        guard: change => this.requireUnexcepted(change, findings),
      },
      write,
    );
    // A person has looked, so self-heal may try again.
    await deleteHealHolds(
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
    const { findings } = await readCurrentEntity(
      tx,
      this.services.settings,
      entityRef,
    );
    const ids = new Set(asked.map(({ id }) => id));
    if (findings.some(({ id, exceptionId }) => exceptionId && ids.has(id)))
      throw new UnprocessableError(EXCEPTED);
  }

  private async prepareLate(
    { identity, target }: FreshTarget,
    { findings }: Step,
    goalOn: (fresh: FreshTarget) => Goal,
  ): Promise<Prepared> {
    for (let waits = 0; ; waits++) {
      target.cluster.discovery.refresh();
      try {
        const fresh = await this.services.freshTargets.open(
          identity.entityRef,
          identity.target,
        );
        if (!isSameRevision(fresh.target.loaded, target.loaded))
          throw new CannotWrite('Git has changed meanwhile', 'changed');
        return await goalOn(fresh).prepare(findings);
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
