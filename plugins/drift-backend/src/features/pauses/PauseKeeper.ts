import type { LoggerService } from '@backstage/backend-plugin-api';
import {
  CannotWrite,
  formatResource,
  messageOf,
} from 'backstage-plugin-drift-engine';
import type { ObjectPatch } from 'backstage-plugin-drift-node';
import { isDeepStrictEqual } from 'node:util';
import type { Database, Fence } from '../../database/Database';
import { readExceptions } from '../../database/exceptions';
import { appendToJournal } from '../../database/journal';
import { LeaseLostError } from '../../database/leases';
import {
  deletePushedPause,
  readPushedPauses,
  writePushedPause,
} from '../../database/pushedPauses';
import { readCurrentEntity } from '../../database/states';
import { readSwitch } from '../../database/writes';
import type { Deployers } from '../../model/Deployers';
import type { StoredException } from '../../model/exceptions/exception';
import { type PushedPause, keyOfDeployer } from '../../model/pushedPause';
import { WriteGrant } from '../../model/scopes/WriteGrant';
import type { Settings } from '../../model/settings';
import type { CurrentTarget } from '../../model/status/currentEntity';
import { describeStop, DRIFT_ITSELF } from '../../model/write';
import type { Clusters } from '../../services/clusters/Clusters';
import { FailureLog } from '../../services/FailureLog';
import {
  directReader,
  toObjectWrite,
} from '../../services/writes/deployerWrites';
import type { Writer } from '../../services/writes/Writer';
import { BackgroundTasks } from '../../util/BackgroundTasks';
import { shift } from '../../util/durations';

// Each write that the cluster refuses is journalled, so the waits grow.
const FIRST_WAIT_MS = 30_000;
const LONGEST_WAIT_MS = 15 * 60_000;

const noModuleFor = ({ kind }: { kind: string }) =>
  `Drift has no module that can pause or resume the kind ${kind}`;

interface Wanted {
  pause: PushedPause;
  target: CurrentTarget;
  requestedBy: string;
}

export interface PauseServices {
  clusters: Clusters;
  database: Database;
  deployers: Deployers;
  logger: LoggerService;
  settings: Settings;
  writer: Writer;
}

/**
 * Makes the deployers follow the pauses in force. What to restore is stored before anything is
 * written, and each run starts from the database, so a crash at any point loses nothing.
 */
export class PauseKeeper {
  private readonly tasks: BackgroundTasks;

  /** It serves for as long as this replica keeps the lease `fence`. */
  constructor(
    private readonly services: PauseServices,
    readonly fence: Fence,
  ) {
    const failures = new FailureLog(services.logger, 'follow a pause');
    this.tasks = new BackgroundTasks(error => failures.log(error));
  }

  /** Starts what is due, and waits for no cluster. */
  async reconcile(): Promise<void> {
    const busy = this.tasks.keys();
    const { knex } = this.services.database;
    const now = new Date().toISOString();
    const inForce = (
      await readExceptions(knex, { states: ['approved'], kind: 'pause' })
    ).filter(({ expiresAt }) => expiresAt > now);
    const wanted = await this.readWanted(inForce);
    const pushed = await readPushedPauses(knex);
    // A pause outlasts a catalog that has lost its entity for a moment.
    const ended = [...pushed].filter(
      ([key, { exceptionId }]) =>
        !wanted.has(key) && !inForce.some(({ id }) => id === exceptionId),
    );
    for (const [key] of [...wanted, ...ended])
      if (!busy.has(key))
        this.tasks.start(key, () =>
          this.follow(wanted.get(key), pushed.get(key)),
        );
  }

  idle(): Promise<void> {
    return this.tasks.idle();
  }

  private async readWanted(
    inForce: StoredException[],
  ): Promise<Map<string, Wanted>> {
    const { database, settings } = this.services;
    const wanted = new Map<string, Wanted>();
    for (const entityRef of new Set(inForce.map(one => one.entityRef))) {
      const entity = await readCurrentEntity(
        database.knex,
        settings,
        entityRef,
      );
      for (const target of entity.targets) {
        const { name, subject, deployer } = target;
        const exception = entity.exceptions.find(
          ({ id }) => id === target.pause?.exceptionId,
        );
        const address = deployer?.resource;
        if (!address || !exception) continue;
        const { id: exceptionId, requestedBy } = exception;
        const pause = {
          address,
          entityRef,
          target: name,
          exceptionId,
          subject,
        };
        wanted.set(keyOfDeployer(address), { pause, target, requestedBy });
      }
    }
    return wanted;
  }

  private async follow(wanted?: Wanted, stored?: PushedPause): Promise<void> {
    const now = new Date().toISOString();
    const pause = { ...stored!, ...wanted?.pause };
    const isNew = pause.exceptionId !== stored?.exceptionId;
    const isWaiting = (stored?.obstacle?.retryAt ?? '') > now && !isNew;
    if (isWaiting && (wanted || stored?.original)) return;
    try {
      if (wanted) await this.keep(pause, wanted, isNew);
      else await this.withdraw(pause);
    } catch (error) {
      if (error instanceof LeaseLostError) return;
      const reason = messageOf(error);
      const last = error instanceof CannotWrite && stored?.obstacle?.waitMs;
      const waitMs = last ? Math.min(2 * last, LONGEST_WAIT_MS) : FIRST_WAIT_MS;
      this.services.logger.warn(
        `Could not ${wanted ? 'push' : 'withdraw'} the pause of ${pause.entityRef}: ${reason}`,
      );
      pause.obstacle = { reason, waitMs, retryAt: shift(now, waitMs) };
      // The writer journals what the cluster refused.
      const isNews =
        !(error instanceof CannotWrite) && reason !== stored?.obstacle?.reason;
      if (!wanted && isNews) await this.recordStuck(pause, reason);
      await this.store(pause);
    }
  }

  /** Changes `pause` as it goes, so that a failure keeps what has been learnt. */
  private async keep(pause: PushedPause, wanted: Wanted, isNew: boolean) {
    const { clusters, database, deployers } = this.services;
    const before = structuredClone(pause);
    const settle = async (change: Partial<PushedPause>) => {
      Object.assign(pause, { holds: false, obstacle: undefined }, change);
      const asStored = (one: PushedPause) => JSON.parse(JSON.stringify(one));
      if (isNew || !isDeepStrictEqual(asStored(pause), asStored(before)))
        await this.store(pause);
    };
    const { address } = pause;
    const deployer = deployers.of(address);
    if (!deployer)
      return settle({ obstacle: { reason: noModuleFor(address) } });
    const read = address.cluster
      ? directReader(clusters.get(address.cluster))
      : undefined;
    const live = await read?.(address);
    if (!read || !live) {
      const reason = 'Drift cannot reach its object in a cluster';
      return settle({ obstacle: { reason } });
    }
    const plan = await deployer.hold(live, { type: 'deployment' }, read);
    if (plan.state === 'held') return settle({ holds: true });
    // Whoever resumed it meant to, and what they set is not ours to restore.
    if ((pause.holds || pause.isLifted) && !isNew) {
      const obstacle = { reason: 'Somebody has resumed it' };
      return settle({ obstacle, original: undefined, isLifted: true });
    }
    const { stopped } = await readSwitch(database.knex);
    const refusal = this.refusalOf(wanted.target);
    const reason = refusal ?? (stopped && describeStop(stopped));
    if (reason) return settle({ obstacle: { reason } });
    if (plan.state === 'blocked')
      return settle({
        obstacle: { reason: plan.reason, snippet: plan.snippet },
      });

    const namespaces = namespacesOf(wanted.target);
    await settle({ original: plan.saved, namespaces, isLifted: false });
    await this.write(pause, plan.write, 'write.paused', wanted.requestedBy);
    return settle({ holds: true });
  }

  private refusalOf(target: CurrentTarget): string | undefined {
    if (target.problem?.type === 'scope') return target.problem.message;
    if (target.deployer?.shared)
      return `Other entities share its ${target.deployer.resource?.kind}, and a pause would stop theirs too`;
    return target.grant.toPause(namespacesOf(target))?.message;
  }

  private async withdraw(pause: PushedPause): Promise<void> {
    const { clusters, database, deployers } = this.services;
    const { original, address } = pause;
    if (original && address.cluster) {
      if ((await readSwitch(database.knex)).stopped) return;
      const deployer = deployers.of(address);
      if (!deployer) throw new Error(noModuleFor(address));
      const read = directReader(clusters.get(address.cluster));
      const patch = await deployer.release(address, original, read);
      if (patch) await this.write(pause, patch, 'write.resumed', DRIFT_ITSELF);
    }
    await database.transaction(tx => deletePushedPause(tx, pause), this.fence);
  }

  private async write(
    pause: PushedPause,
    patch: ObjectPatch,
    type: 'write.paused' | 'write.resumed',
    actor: string,
  ): Promise<void> {
    const { clusters, settings, writer } = this.services;
    const { address, entityRef, target, exceptionId, subject } = pause;

    if (!address.cluster || !pause.namespaces)
      throw new CannotWrite('Its cluster or its namespaces are not known');
    const grant = new WriteGrant(settings.scopes, subject);
    await writer.write(
      {
        entityRef,
        target,
        exceptionId,
        actor,
        cluster: address.cluster,
        type,
        refusal: grant.toPause(pause.namespaces),
        fence: this.fence,
      },
      await toObjectWrite(clusters.get(address.cluster), patch),
    );
  }

  /** An exception that has ended shows no enforcement, so only the journal can say this. */
  private async recordStuck(pause: PushedPause, reason: string) {
    const { entityRef, target, exceptionId, address } = pause;
    await this.services.database.change(
      entityRef,
      change =>
        appendToJournal(change, {
          type: 'write.failed',
          actor: DRIFT_ITSELF,
          target,
          exceptionId,
          findings: [],
          comment: `The pause has ended, but ${formatResource(address)} is still paused. ${reason}`,
        }),
      this.fence,
    );
  }

  private store(pause: PushedPause): Promise<void> {
    return this.services.database.change(
      pause.entityRef,
      async change => {
        await writePushedPause(change.tx, pause);
        change.announce();
      },
      this.fence,
    );
  }
}

function namespacesOf({ inventory, namespace }: CurrentTarget): string[] {
  const used = inventory?.objects.flatMap(object => object.namespace ?? []);
  return [...new Set(used?.length ? used : [namespace ?? ''])];
}
