import {
  type Json,
  type JsonMap,
  type Manifest,
  canonicalText,
  controllerClaimOn,
  get,
  getList,
  getString,
  isApplied,
  isEqual,
  lastAppliedOf,
  refOf,
  resourceKey,
} from 'backstage-plugin-drift-engine';
import type { HoldEdit } from 'backstage-plugin-drift-node';

/** An edit with what it takes to undo it. */
export interface MadeEdit extends HoldEdit {
  uid?: string;
  was?: Json;
  /** It has been read back. */
  isConfirmed?: boolean;
}

export const keyOfEdit = ({ resource, at, value }: HoldEdit) =>
  canonicalText([resourceKey(resource), at, value]);

export const isAmong = (edits: HoldEdit[], edit: HoldEdit) =>
  edits.some(other => keyOfEdit(other) === keyOfEdit(edit));

function shows(object: Json | undefined, { at, value, append }: HoldEdit) {
  return append
    ? getList(object, ...at).some(item => isEqual(item, value))
    : isEqual(get(object, ...at) ?? null, value);
}

/** An edit of an object that has since been made anew is void. */
export function isOn(live: Manifest, { resource, uid }: MadeEdit): boolean {
  return (
    resourceKey(resource) === resourceKey(refOf(live)) &&
    (!uid || uid === live.metadata.uid)
  );
}

export const isInPlace = (live: Manifest | undefined, edit: MadeEdit) =>
  live !== undefined && isOn(live, edit) && shows(live, edit);

export const toMadeEdit = (live: Manifest, edit: HoldEdit): MadeEdit => ({
  ...edit,
  uid: getString(live, 'metadata', 'uid'),
  was: edit.append ? undefined : get(live, ...edit.at),
});

function withValue(
  object: Json | undefined,
  [key, ...below]: string[],
  value: Json | undefined,
): JsonMap {
  const { [key]: old, ...rest } = (object ?? {}) as JsonMap;
  const next = below.length ? withValue(old, below, value) : value;
  return next === undefined || next === null ? rest : { ...rest, [key]: next };
}

export function withEdits(live: Manifest, edits: HoldEdit[]): Manifest {
  return edits.reduce((object, { at, value, append }) => {
    const next = append ? [...getList(object, ...at), value] : value;
    return withValue(object, at, next) as Manifest;
  }, live);
}

/** Only a parent speaks for Git: a person who applies a copy of the object declares the hold too. */
const isDeclared = (live: Manifest, edit: HoldEdit) =>
  edit.value !== null &&
  controllerClaimOn([live]) !== undefined &&
  (isApplied(live, edit.at) || shows(lastAppliedOf(live), edit));

/** Leaves what somebody has changed since, and what Git has come to declare. */
export function withoutEdits(live: Manifest, edits: MadeEdit[]): Manifest {
  return edits.reduce((object, edit) => {
    const { at, value, append, was } = edit;
    if (!isInPlace(object, edit) || isDeclared(object, edit)) return object;
    const rest = getList(object, ...at).filter(item => !isEqual(item, value));
    const before = append && rest.length ? rest : was;
    return withValue(object, at, before) as Manifest;
  }, live);
}
