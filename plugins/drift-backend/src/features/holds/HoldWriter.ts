import {
  type Manifest,
  type ResourceRef,
  CannotWrite,
  HOLD_MANAGER,
  formatResource,
  isEqual,
  mergePatch,
  refOf,
  resourceKey,
} from 'backstage-plugin-drift-engine';
import type { HoldEdit } from 'backstage-plugin-drift-node';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database, Fence } from '../../database/Database';
import { writeHold } from '../../database/holds';
import {
  type MadeEdit,
  isAmong,
  toMadeEdit,
  withEdits,
  withoutEdits,
} from '../../model/holds/edits';
import type { StoredHold } from '../../model/holds/hold';
import { WriteGrant } from '../../model/scopes/WriteGrant';
import type { Settings } from '../../model/settings';
import { DRIFT_ITSELF } from '../../model/write';
import { groupBy } from '../../util/lists';
import {
  type DeployerServices,
  toObjectWrite,
  unreachable,
} from '../../services/writes/deployerWrites';
import { HoldObjects } from '../../services/writes/HoldObjects';
import type { Order, Writer } from '../../services/writes/Writer';

export interface HoldServices extends DeployerServices {
  database: Database;
  settings: Settings;
  writer: Writer;
}

// Asked at once, a deployer may look before its own watch has brought the release.
const CACHE_DELAY_MS = 500;

const byObject = <Edit extends HoldEdit>(edits: Edit[]) =>
  groupBy(edits, ({ resource }) => resourceKey(resource)).values();

/** Writes and undoes one hold's edits. Each is stored before it is written, so a crash leaves none behind. */
export class HoldWriter {
  readonly objects: HoldObjects;
  hasWritten = false;

  /** `beside` are the edits of the deployment's other holds. */
  constructor(
    private readonly services: HoldServices,
    private readonly fence: Fence,
    public hold: StoredHold,
    readonly beside: MadeEdit[],
  ) {
    this.objects = new HoldObjects(services, hold.address);
  }

  async store(change: Partial<StoredHold>): Promise<void> {
    const next = { ...this.hold, ...change };
    const asStored = (hold: StoredHold) => JSON.parse(JSON.stringify(hold));
    if (isEqual(asStored(next), asStored(this.hold))) return;
    await this.services.database.change(
      next.entityRef,
      async entity => {
        await writeHold(entity.tx, entity.redact(next));
        entity.announce();
      },
      this.fence,
    );
    this.hold = next;
  }

  /** Puts the edits in place, and reads them back. */
  async apply(edits: HoldEdit[], actor: string): Promise<void> {
    const lacking = await this.objects.lacking(edits);
    const isNew = (edit: HoldEdit) => isAmong(lacking, edit);
    const shared = edits.flatMap(edit =>
      isNew(edit) || isAmong(this.hold.edits, edit)
        ? []
        : (this.beside.find(other => isAmong([other], edit)) ?? []),
    );
    await this.store({ edits: [...this.hold.edits, ...shared] });

    for (const group of byObject(lacking)) {
      const [{ resource }] = group;
      const live = await this.objects.read(resource);
      if (!live) throw new CannotWrite(`${formatResource(resource)} is gone`);
      await this.store({
        edits: [
          ...this.hold.edits.filter(edit => !isAmong(group, edit)),
          ...group.map(edit => toMadeEdit(live, edit)),
        ],
      });
      await this.write(live, withEdits(live, group), 'write.paused', actor);
    }
    const [lost] = await this.objects.lacking(edits);
    if (lost)
      throw new CannotWrite(
        `${formatResource(lost.resource)} did not keep ${lost.at.join('.')}`,
      );
    await this.store({
      edits: this.hold.edits.map(edit =>
        isAmong(edits, edit) ? { ...edit, isConfirmed: true } : edit,
      ),
    });
  }

  /** Undoes all edits but `kept`. The deployer is then asked to look again. */
  async undoAllBut(kept: HoldEdit[]): Promise<void> {
    const { address, edits } = this.hold;
    const surplus = edits.filter(
      edit => !isAmong(kept, edit) && !isAmong(this.beside, edit),
    );
    const elsewhere = [...byObject(surplus)]
      .map(([{ resource }]) => resource)
      .filter(resource => resourceKey(resource) !== resourceKey(address));
    const undo = async (resource: ResourceRef, more: HoldEdit[] = []) => {
      const live = await this.objects.read(resource);
      if (!live) return;
      const next = withEdits(withoutEdits(live, surplus), more);
      if (!isEqual(live, next))
        await this.write(live, next, 'write.resumed', DRIFT_ITSELF);
    };
    for (const resource of elsewhere) await undo(resource);
    if (surplus.some(({ isConfirmed }) => isConfirmed)) {
      if (elsewhere.length) await sleep(CACHE_DELAY_MS);
      this.objects.forget(address);
      const deployer = this.services.deployers.of(address);
      await undo(address, deployer?.lookAgain?.(address));
    } else if (surplus.length) await undo(address);
    await this.store({ edits: edits.filter(edit => isAmong(kept, edit)) });
  }

  private async write(
    live: Manifest,
    next: Manifest,
    type: 'write.paused' | 'write.resumed',
    actor: string,
  ): Promise<void> {
    const { clusters, deployers, settings, writer } = this.services;
    const { address, entityRef, target, exceptionId } = this.hold;
    const { cluster } = address;
    const resource = refOf(live);
    const grant = new WriteGrant(settings, this.hold.subject);
    const order: Order = {
      entityRef,
      target,
      exceptionId,
      actor,
      type,
      refusal: grant.toHold(this.hold.namespaces, [resource]),
      fence: this.fence,
    };
    this.objects.forget(resource);
    if (cluster) {
      const patch = mergePatch(live, next);
      const write = { live, patch, manager: HOLD_MANAGER };
      await writer.write(
        { ...order, cluster },
        await toObjectWrite(clusters.get(cluster), write),
      );
    } else {
      const api = deployers.of(address)?.connect?.(address);
      if (!api) throw unreachable(address);
      await writer.record({ ...order, action: 'update', resource }, {}, () =>
        api.update(live, next).then(() => ({})),
      );
    }
    this.hasWritten = true;
  }
}
