import type { Inspection } from '../check/Inspection';
import type { Plan, PlannedObject } from '../check/plan';
import type { ResourceType } from '../cluster/discovery';
import { REORDERED, hashLiveValue } from '../compare/compareObject';
import { roleOf } from '../compare/managers';
import { put } from '../edit/operations';
import { valueAt } from '../model/fieldPath';
import type { Finding } from '../model/finding';
import { type Json, type JsonMap, isEqual } from '../model/json';
import { type Manifest, formatResource, resourceKey } from '../model/manifest';
import { comparableForm } from '../normalize/quirks';
import { mergePatch } from './mergePatch';
import { CannotWrite, type ObjectWrite } from './ObjectWrite';
import { PAST_THE_RECORD, fieldsHeldBy } from './ownership';
import { sendWrite } from './sending';

// Not a deployer's name: what it puts back differs from Git.
const manager = 'backstage-drift-restore';

/**
 * Fields of one object as earlier findings had them, laid over the object as it is now.
 *
 * @public
 */
export class LostEdit {
  private readonly object: PlannedObject;
  private readonly type: ResourceType;
  private readonly builtIn: boolean;
  private readonly live: Manifest;
  private readonly now: JsonMap;
  private readonly edited: JsonMap;

  /** The inspection must have checked the plan. Throws if a field cannot be put back exactly. */
  constructor(
    private readonly inspection: Inspection,
    plan: Plan,
    private readonly fields: Finding[],
  ) {
    const [{ resource }] = fields;
    const object = plan.objects.find(
      one =>
        resourceKey(one.resource) === resourceKey(resource) &&
        inspection.live(one),
    );
    if (object?.placement.is !== 'served')
      throw new CannotWrite(
        `${formatResource(resource)} is no longer in both Git and the cluster`,
      );
    this.object = object;
    this.type = object.placement.collection.type;
    this.builtIn = object.placement.traits.schema.builtIn;
    this.live = inspection.live(object)!;
    this.now = comparableForm(this.live, this.builtIn);
    fields.forEach(field => this.requireExact(field));
    // From the end, so that a removal moves no item that is yet to be removed.
    const removals = fields.filter(({ live }) => live === undefined).reverse();
    this.edited = [
      ...fields.filter(one => !removals.includes(one)),
      ...removals,
    ].reduce<Json | undefined>(
      (value, { path, live }) => put(value, path, live as Json | undefined),
      this.now,
    ) as JsonMap;
  }

  /** The write that brings the fields back under their first writer's name, proved by a dry run. */
  async prepare(): Promise<ObjectWrite> {
    const { live, type, fields } = this;
    const patch = mergePatch(this.now, this.edited);
    if (!Object.keys(patch).length)
      throw new CannotWrite('The cluster has these values already', 'changed');
    const { resource } = this.object;
    const write = {
      action: 'update' as const,
      resource,
      type,
      live,
      patch,
      manager,
    };
    const result = (await sendWrite(this.inspection.client, write, {
      dryRun: true,
    }))!;
    const written = comparableForm(result, this.builtIn);
    const refused = fields.find(
      ({ path }) =>
        isEqual(valueAt(written, path), valueAt(this.now, path)) &&
        !isEqual(valueAt(this.edited, path), valueAt(this.now, path)),
    );
    if (refused)
      throw new CannotWrite(
        `In a dry run the cluster kept its own value of ${refused.field}: an admission webhook or policy sets it`,
      );
    const first = fields.find(field => field.manager)?.manager;
    const heir = first && {
      manager: first,
      operation: 'Update',
      fields: fieldsHeldBy(result, manager),
    };
    if (!heir) return write;
    const { settings = {} } = this.inspection.options;
    const isDeployer = roleOf(first, 'Update', settings) === 'deployer';
    return { ...write, heirs: isDeployer ? [heir, PAST_THE_RECORD] : [heir] };
  }

  /** Makes the inspection see the fields, so that Git can be edited to match. It writes nothing. */
  suppose(): void {
    const { apiVersion, kind, metadata } = this.live;
    const { name, namespace } = metadata;
    // Without the record of writers, an added field counts whoever wrote it.
    this.inspection.suppose(this.object, {
      ...this.edited,
      apiVersion,
      kind,
      metadata: { ...(this.edited.metadata as JsonMap), name, namespace },
    });
  }

  private requireExact(finding: Finding): void {
    const { resource, path, field, desired, live, liveHash } = finding;
    const { hashKey } = this.inspection.options;
    // A finding is for showing: it hides secrets, and spells large integers as text.
    const isExact =
      !finding.masked &&
      finding.detail !== REORDERED &&
      (!liveHash ||
        !hashKey ||
        liveHash ===
          hashLiveValue(hashKey, resource.name, field, live as Json));
    if (!isExact)
      throw new CannotWrite(`Drift has not kept the exact value of ${field}`);
    const lastItem = path
      .slice(0, -1)
      .findLastIndex(step => typeof step !== 'string');
    const hasMoved =
      valueAt(this.now, path.slice(0, lastItem + 1)) === undefined ||
      (path.some(step => typeof step === 'number') &&
        ![desired, live].some(value =>
          isEqual(valueAt(this.now, path), value as Json),
        ));
    if (hasMoved)
      throw new CannotWrite(
        `The list that held ${field} has changed since`,
        'changed',
      );
  }
}
