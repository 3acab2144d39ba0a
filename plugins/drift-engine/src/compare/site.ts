import type { FieldPath, Step } from '../model/fieldPath';
import type { Json, JsonMap } from '../model/json';
import type { Schema } from '../normalize/schema';

/** A position in the object under comparison. */
export interface Site {
  liveObject: JsonMap & { kind: string };
  schema: Schema;
  parent?: Site;
  step?: Step;
  /** This step in `managedFields`; absent inside a value that is owned as a whole. */
  ownershipKey?: string;
  /** `Type.field`, for the field of a built-in struct. */
  qualifiedField?: string;
  /** For an item of a list: its index on each side that has it. */
  position?: { desired?: number; live?: number };
  /** What the server fills in when nothing is sent. */
  default?: Json;
}

/** Two values that differ, before their owner is known. */
export interface Mismatch {
  site: Site;
  /** `reordered` lists the keys of the items; `pruned` is a field that the schema lacks. */
  type: 'changed' | 'added' | 'removed' | 'reordered' | 'pruned';
  desired?: Json;
  live?: Json;
}

export function ancestry(site: Site): Site[] {
  return site.parent ? [...ancestry(site.parent), site] : [];
}

export function pathOf(site: Site): FieldPath {
  return ancestry(site).map(({ step }) => step!);
}

export function isInsideAtomic(site: Site): boolean {
  return site.parent !== undefined && site.ownershipKey === undefined;
}

export function childSite(
  parent: Site,
  step: Step,
  schema: Schema,
  ownershipKey?: string,
): Site {
  const ownedAsWhole = isInsideAtomic(parent) || parent.schema.isAtomicMap;
  return {
    liveObject: parent.liveObject,
    parent,
    step,
    schema,
    ownershipKey: ownedAsWhole ? undefined : ownershipKey,
  };
}

/** The key, if the site is a label or an annotation. */
export function metadataKey({ parent, step }: Site): string | undefined {
  return /^ObjectMeta\.(labels|annotations)$/.test(parent?.qualifiedField ?? '')
    ? String(step)
    : undefined;
}

/** The key, if the site is a label or an annotation of any kind, or a label in a selector. */
export function labelKey({ parent, step }: Site): string | undefined {
  return /^(labels|annotations|matchLabels|selector)$/.test(
    String(parent?.step),
  )
    ? String(step)
    : undefined;
}

export function isOwnMetadata(site: Site): boolean {
  return pathOf(site)[0] === 'metadata';
}

export type Diff = (
  site: Site,
  desired: Json | undefined,
  live: Json | undefined,
) => Mismatch[];
