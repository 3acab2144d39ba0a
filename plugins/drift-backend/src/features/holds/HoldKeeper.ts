import type { LoggerService } from '@backstage/backend-plugin-api';
import {
  CannotWrite,
  formatResource,
  messageOf,
} from 'backstage-plugin-drift-engine';
import type { Fence } from '../../database/Database';
import { readExceptions } from '../../database/exceptions';
import { deleteHold, readHolds } from '../../database/holds';
import { appendToJournal } from '../../database/journal';
import { LeaseLostError } from '../../database/leases';
import { readCurrentEntity } from '../../database/states';
import { readSwitch } from '../../database/writes';
import {
  type StoredHold,
  editsBeside,
  idOfHold,
  keyOfDeployment,
} from '../../model/holds/hold';
import {
  type WantedHold,
  namespacesOf,
  wantedHolds,
} from '../../model/holds/wanted';
import { describeStop, DRIFT_ITSELF } from '../../model/write';
import { FailureLog } from '../../services/FailureLog';
import { BackgroundTasks } from '../../util/BackgroundTasks';
import { groupBy } from '../../util/lists';
import { type HoldServices, HoldWriter } from './HoldWriter';
import { failureAfter, isRace, isWaiting, keepHold } from './keepHold';

// An exception can last for months. A pause, and whatever has just changed, is read back at each run.
const READ_BACK_MS = 10_000;

/** A hold to keep, or without `wanted`, one to release. */
interface Job {
  hold: StoredHold;
  wanted?: WantedHold;
}

/** Makes the deployers follow the exceptions in force. Each run starts from the database. */
export class HoldKeeper {
  private readonly tasks: BackgroundTasks;
  /** By entity: the exceptions that were in force when it was last followed. */
  private readonly followed = new Map<string, { ids: string; at: number }>();

  /** It serves for as long as this replica keeps the lease `fence`. */
  constructor(
    private readonly services: HoldServices & { logger: LoggerService },
    readonly fence: Fence,
  ) {
    const failures = new FailureLog(services.logger, 'follow a hold');
    this.tasks = new BackgroundTasks(error => failures.log(error));
  }

  /** Starts what is due, and waits for no cluster. */
  async reconcile(): Promise<void> {
    const busy = this.tasks.keys();
    const { knex } = this.services.database;
    const now = new Date();
    const inForce = groupBy(
      (await readExceptions(knex, { states: ['approved'] })).filter(
        ({ expiresAt }) => expiresAt > now.toISOString(),
      ),
      ({ entityRef }) => entityRef,
    );
    const stored = groupBy(await readHolds(knex), ({ entityRef }) => entityRef);
    const entityRefs = new Set([...inForce.keys(), ...stored.keys()]);
    for (const entityRef of this.followed.keys())
      if (!entityRefs.has(entityRef)) this.followed.delete(entityRef);

    for (const entityRef of entityRefs) {
      const exceptions = inForce.get(entityRef) ?? [];
      const ids = exceptions.map(({ id }) => id).join();
      const last = this.followed.get(entityRef);
      const isDue =
        last?.ids !== ids ||
        now.getTime() - last.at >= READ_BACK_MS ||
        exceptions.some(({ kind }) => kind === 'pause');
      if (!isDue) continue;
      this.followed.set(entityRef, { ids, at: now.getTime() });
      const jobs = await this.jobsOf(entityRef, stored.get(entityRef) ?? []);
      for (const [key, own] of groupBy(jobs, ({ hold }) =>
        keyOfDeployment(hold.address),
      )) {
        if (busy.has(key)) this.followed.delete(entityRef);
        else this.tasks.start(key, () => this.follow(own));
        busy.add(key);
      }
    }
  }

  idle(): Promise<void> {
    return this.tasks.idle();
  }

  /** Those to keep come first. */
  private async jobsOf(entityRef: string, stored: StoredHold[]) {
    const { database, settings } = this.services;
    const entity = await readCurrentEntity(database.knex, settings, entityRef);
    const inForce = entity.exceptions.filter(one => one.state === 'approved');
    const kept = inForce
      .flatMap(exception => wantedHolds(exception, entity))
      .map((wanted): Job => {
        const { exception, address, target } = wanted;
        const fresh: StoredHold = {
          exceptionId: exception.id,
          address,
          entityRef,
          target: target.name,
          subject: target.subject,
          namespaces: namespacesOf(target),
          edits: [],
        };
        const known = stored.find(one => idOfHold(one) === idOfHold(fresh));
        return {
          wanted,
          hold: known?.edits.length ? known : { ...known, ...fresh },
        };
      });
    // A hold outlasts a catalog that has lost its entity for a moment.
    const isOutOfSight = ({ exceptionId, target }: StoredHold) =>
      inForce.some(({ id }) => id === exceptionId) &&
      !entity.targets.some(({ name, deployer }) => name === target && deployer);
    const ended = stored.filter(
      hold =>
        !isOutOfSight(hold) &&
        !kept.some(job => idOfHold(job.hold) === idOfHold(hold)),
    );
    return [...kept, ...ended.map((hold): Job => ({ hold }))];
  }

  private async follow(jobs: Job[]): Promise<void> {
    const { knex } = this.services.database;
    const { stopped } = await readSwitch(knex);
    const halt = stopped && describeStop(stopped);
    let mayRelease = !stopped;
    for (const { hold, wanted } of jobs) {
      const now = new Date().toISOString();
      const beside = editsBeside(hold, await readHolds(knex));
      const writer = new HoldWriter(this.services, this.fence, hold, beside);
      let isSettled = true;
      try {
        if (wanted) await keepHold(writer, wanted, { now, halt });
        else if (mayRelease) await this.release(writer, now);
        isSettled = !wanted || !writer.hasWritten;
      } catch (error) {
        if (error instanceof LeaseLostError) return;
        if (isRace(error)) isSettled = false;
        else await this.recordFailure(writer, error, { now, wanted });
      }
      if (isSettled) continue;
      // A hold that takes over from another must reach the deployer before that one goes.
      mayRelease = false;
      this.followed.delete(hold.entityRef);
    }
  }

  private async release(writer: HoldWriter, now: string): Promise<void> {
    const { hold } = writer;
    // Only a release that has failed leaves neither.
    const hasFailed = !hold.held && !hold.obstacle;
    if (hasFailed && isWaiting(hold, now)) return;
    await writer.undoAllBut([]);
    await this.services.database.transaction(
      tx => deleteHold(tx, hold),
      this.fence,
    );
  }

  private async recordFailure(
    writer: HoldWriter,
    error: unknown,
    { now, wanted }: { now: string; wanted?: WantedHold },
  ): Promise<void> {
    const { hold } = writer;
    const { entityRef, target, exceptionId, address } = hold;
    const reason = messageOf(error);
    const isNews = reason !== hold.failure?.reason;
    if (isNews)
      this.services.logger.warn(
        `Could not ${wanted ? 'keep' : 'release'} a hold of ${entityRef}: ${reason}`,
      );
    // An exception that has ended shows no enforcement. The writer journals what the cluster refused.
    if (!wanted && isNews && !(error instanceof CannotWrite))
      await this.services.database.change(
        entityRef,
        change =>
          appendToJournal(change, {
            type: 'write.failed',
            actor: DRIFT_ITSELF,
            target,
            exceptionId,
            findings: [],
            comment: `The exception has ended, but ${formatResource(address)} is still held. ${reason}`,
          }),
        this.fence,
      );
    await writer.store({
      held: undefined,
      obstacle: wanted && { reason },
      failure:
        wanted && isWaiting(hold, now)
          ? hold.failure
          : failureAfter(hold, error, now),
    });
  }
}
