import type { Inspection } from '../check/Inspection';
import type { Plan } from '../check/plan';
import { readDeclared } from '../check/sourceRules';
import { comparableSides } from '../compare/compareObject';
import type { Finding } from '../model/finding';
import { canonicalText, isMap } from '../model/json';
import {
  type Manifest,
  type ResourceRef,
  groupKindOf,
  resourceKey,
} from '../model/manifest';
import { comparableForm, lastAppliedOf } from '../normalize/quirks';
import { mergePatch } from './mergePatch';
import { repairFields } from './repairFields';

type Place = Pick<Finding, 'resource' | 'field' | 'type'>;

/**
 * What several manifests would each write where a finding is, as texts to compare. They hold raw
 * values, and an empty one means that nothing would be written. No request is made.
 *
 * @public
 */
export class Drafts {
  /** The inspection must have checked `head`, the plan that the findings come from. */
  constructor(
    private readonly inspection: Inspection,
    private readonly head: Plan,
  ) {}

  of(plan: Plan, place: Place): string {
    const declared = declaredIn(plan, place.resource);
    if (place.type === 'unmanaged') return declared ? '' : 'delete';
    return this.draft(declared, place);
  }

  /**
   * Whether the plan agrees with what the deployer last sent, by Helm's release or else the
   * last-applied annotation. Undefined if there is no such record.
   */
  agreesWithRecord(plan: Plan, place: Place): boolean | undefined {
    const { resource, type } = place;
    const { released } = this.head.source;
    const sent = released
      ? released.find(manifest => isManifestOf(manifest, resource))
      : lastAppliedTo(this.liveOf(resource));
    if (type === 'unmanaged' || (!released && !sent)) return undefined;
    const [recorded, declared] = [
      sent && readDeclared({ manifest: sent, origin: '' }).desired,
      declaredIn(plan, resource),
    ].map(manifest =>
      // A deployer adds its own labels to a whole object.
      this.draft(
        manifest && type === 'missing'
          ? { ...manifest, metadata: {} }
          : manifest,
        place,
      ),
    );
    return recorded === declared;
  }

  private draft(manifest: Manifest | undefined, place: Place): string {
    if (!manifest) return '';
    const live = this.liveOf(place.resource);
    const placement = objectIn(this.head, place.resource)?.placement;
    if (!live || placement?.is !== 'served')
      return canonicalText(comparableForm(manifest, false));
    const { schema } = placement.traits;
    const sides = comparableSides(manifest, live, schema);
    const root = { liveObject: live, schema };
    const repaired = repairFields(root, sides, [place.field], false);
    const patch = mergePatch(sides.live, repaired);
    return Object.keys(patch).length ? canonicalText(patch) : '';
  }

  private liveOf(resource: ResourceRef): Manifest | undefined {
    const object = objectIn(this.head, resource);
    return object && this.inspection.live(object);
  }
}

function objectIn({ objects }: Plan, wanted: ResourceRef) {
  return objects.find(
    ({ resource, placement }) =>
      resourceKey(resource) === resourceKey(wanted) &&
      placement.is !== 'excluded',
  );
}

function declaredIn(plan: Plan, resource: ResourceRef): Manifest | undefined {
  const object = objectIn(plan, resource);
  return object && readDeclared(object).desired;
}

function isManifestOf(manifest: Manifest, resource: ResourceRef): boolean {
  const { name, namespace = resource.namespace } = manifest.metadata;
  return (
    groupKindOf(manifest) === groupKindOf(resource) &&
    name === resource.name &&
    (!resource.namespace || namespace === resource.namespace)
  );
}

function lastAppliedTo(live: Manifest | undefined): Manifest | undefined {
  if (!live) return undefined;
  const sent = lastAppliedOf(live);
  const { apiVersion, kind } = live;
  return isMap(sent) && isMap(sent.metadata)
    ? ({ ...sent, apiVersion, kind } as Manifest)
    : undefined;
}
