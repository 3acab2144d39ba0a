import type { LoggerService } from '@backstage/backend-plugin-api';
import type { Refusal } from 'backstage-plugin-drift-common';
import {
  type Manifest,
  type ObjectWrite,
  CannotWrite,
  formatResource,
  handBack,
  intentOf,
  messageOf,
  readObject,
  sendWrite,
} from 'backstage-plugin-drift-engine';
import type { Knex } from 'knex';
import { randomUUID } from 'node:crypto';
import type { Database, EntityChange, Fence } from '../../database/Database';
import { appendToJournal } from '../../database/journal';
import {
  deleteWritesBefore,
  moveWrite,
  readSnapshot,
  readSwitch,
  readWrites,
  storeWrite,
} from '../../database/writes';
import { OutsideScopeError, WritesStoppedError } from '../../model/errors';
import type { HashedFinding } from '../../model/finding';
import {
  type StoredWrite,
  describeStop,
  SNAPSHOT_LIFETIME_MS,
  UNDOABLE,
} from '../../model/write';
import { MINUTE_MS, shift } from '../../util/durations';
import type { Clusters } from '../clusters/Clusters';
import type { Snapshot, Snapshots } from './Snapshots';

// Longer than a request to a cluster can take, with its retries.
const INTERRUPTED_AFTER_MS = 2 * MINUTE_MS;
const STALE_AFTER_MS = 10_000;
const NOT_HANDED_BACK =
  'The fields could not be handed back to their owner, so the next server-side apply may need --force-conflicts';

interface Sent {
  after?: Manifest;
  /** For the journal, beside the order's own. */
  comment?: string;
}

export type Order = Omit<
  StoredWrite,
  'id' | 'state' | 'at' | 'action' | 'resource' | 'findingIds'
> & {
  /** What the scopes say to this write. */
  refusal: Refusal | undefined;
  findings?: HashedFinding[];
  /** Runs in the transaction that records the write, and may throw to call it off. */
  guard?(change: EntityChange): Promise<void>;
  fence?: Fence;
};

export async function requireWritesAllowed(knex: Knex): Promise<void> {
  const { stopped } = await readSwitch(knex);
  if (stopped) throw new WritesStoppedError(describeStop(stopped));
}

/** Every write to a cluster passes here: it is checked, stored with its snapshot, sent and journalled. */
export class Writer {
  constructor(
    private readonly services: {
      clusters: Clusters;
      database: Database;
      logger: LoggerService;
      snapshots: Snapshots;
    },
  ) {}

  /** Gives the write's id. */
  write(order: Order & { cluster: string }, write: ObjectWrite) {
    const { client } = this.services.clusters.get(order.cluster);
    const { action, resource, type, quotable, manager, heirs, live } = write;
    const snapshot = { type, quotable, manager, heirs, before: live };
    return this.record({ ...order, action, resource }, snapshot, async () => {
      const after = await sendWrite(client, write, { dryRun: false });
      const comment = await handBack(client, write).then(
        () => undefined,
        error => {
          this.warn(write, error);
          return NOT_HANDED_BACK;
        },
      );
      return { after, comment };
    });
  }

  /** Like `write`, for one that `send` makes in another way. */
  async record(
    order: Order & Pick<StoredWrite, 'action' | 'resource'>,
    snapshot: Snapshot,
    send: () => Promise<Sent>,
  ): Promise<string> {
    const { database, snapshots } = this.services;
    const { refusal, guard, fence, findings = [], ...rest } = order;
    if (refusal) throw new OutsideScopeError(refusal);
    const id = randomUUID();
    const write = await database.change(
      order.entityRef,
      async change => {
        await requireWritesAllowed(change.tx);
        await guard?.(change);
        const findingIds = findings.map(finding => finding.id);
        const stored = { ...rest, id, findingIds, at: change.now };
        const started = { ...stored, state: 'started' as const };
        const sealed = snapshots.seal(id, { ...snapshot, findings });
        await storeWrite(change, started, sealed);
        return started;
      },
      fence,
    );
    let sent: Sent;
    try {
      // A replica that was frozen must not act on what it checked before.
      if (Date.now() - Date.parse(write.at) > STALE_AFTER_MS)
        throw new CannotWrite('The backend stalled before it wrote', 'changed');
      sent = await send();
    } catch (error) {
      // After any other error the write may have been made. `recover` finds out.
      if (error instanceof CannotWrite)
        await this.finish(write, { findings }, 'failed', error.message);
      throw error;
    }
    const state = UNDOABLE[write.type] ? 'undoable' : 'final';
    const { after } = sent;
    const comment = [write.comment, sent.comment].filter(Boolean).join('. ');
    await this.finish(
      write,
      { ...snapshot, after, findings },
      state,
      comment || undefined,
    );
    return id;
  }

  /** Settles interrupted writes, and deletes the snapshots that have expired. */
  async tidy(now: string): Promise<void> {
    await this.recover(shift(now, -INTERRUPTED_AFTER_MS));
    await deleteWritesBefore(
      this.services.database.knex,
      shift(now, -SNAPSHOT_LIFETIME_MS),
    );
  }

  /** Settles the writes whose outcome a crash or a lost connection left open. */
  async recover(startedBefore: string): Promise<void> {
    const { database } = this.services;
    const filter = { state: 'started' as const, before: startedBefore };
    await Promise.all(
      (await readWrites(database.knex, filter)).map(write =>
        this.settle(write).catch(error => this.warn(write, error)),
      ),
    );
  }

  private async settle(write: StoredWrite): Promise<void> {
    const { clusters, database, snapshots } = this.services;
    const { id, cluster, resource } = write;
    const snapshot = snapshots.open(id, await readSnapshot(database.knex, id));
    const { type, before } = snapshot ?? {};
    if (!snapshot || !type || !cluster) {
      const comment = 'It was interrupted; whether it was made is not known';
      return this.finish(write, snapshot ?? {}, 'final', comment);
    }
    const { client } = clusters.get(cluster);
    const live = await readObject(client, { resource, type });
    if ((live && intentOf(live)) === (before && intentOf(before))) {
      const comment = 'It was interrupted, and the object is as it was';
      return this.finish(write, snapshot, 'failed', comment);
    }
    if (!(await readSwitch(database.knex)).stopped)
      await handBack(client, { ...snapshot, resource, type });
    const comment = 'It was interrupted; the object has changed since it began';
    return this.finish(write, snapshot, 'final', comment);
  }

  private finish(
    write: StoredWrite,
    { findings = [], ...snapshot }: Snapshot,
    state: StoredWrite['state'],
    comment = write.comment,
  ): Promise<void> {
    const { database, snapshots } = this.services;
    const { id, action, resource, actor, target, cluster } = write;
    return database.change(write.entityRef, async change => {
      if (!(await moveWrite(change, id, { from: 'started', to: state })))
        return;
      if (state === 'undoable')
        await storeWrite(
          change,
          { ...write, state },
          snapshots.seal(id, snapshot),
        );
      await appendToJournal(change, {
        type: state === 'failed' ? 'write.failed' : write.type,
        actor,
        target,
        cluster,
        findings,
        comment,
        revision: write.revision,
        exceptionId: write.exceptionId,
        write: { id, action, resource },
      });
    });
  }

  private warn({ resource }: Pick<StoredWrite, 'resource'>, error: unknown) {
    this.services.logger.warn(
      `Could not finish a write to ${formatResource(resource)}: ${messageOf(error)}`,
    );
  }
}
