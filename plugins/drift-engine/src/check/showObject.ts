import { hideIn } from '../credentials/findCredentials';
import type { KnownSecrets } from '../credentials/KnownSecrets';
import { Mask } from '../credentials/Mask';
import { HIDDEN } from '../credentials/spans';
import { type FieldPath, type Step, valueAt } from '../model/fieldPath';
import type { Finding } from '../model/finding';
import {
  type Json,
  type JsonMap,
  isEqual,
  isMap,
  leavesOf,
} from '../model/json';
import {
  type Manifest,
  type ResourceRef,
  groupKindOf,
} from '../model/manifest';
import { comparableForm } from '../normalize/quirks';
import type { DeclaredObject } from '../sources/desiredState';
import { readDeclared } from './sourceRules';

/**
 * A whole object, safe to show. The sides differ in the differences' fields alone.
 *
 * @public
 */
export interface ObjectSides {
  /** The live object with Git's values put back; Git's own if there is none. */
  desired?: JsonMap;
  live?: JsonMap;
}

interface Subject {
  resource: ResourceRef;
  declared?: DeclaredObject;
  live?: Manifest;
  /** Already masked. A later one of the same field wins. */
  differences: Finding[];
  /** Whether the cluster may hold a secret that nothing marks as one, such as from an earlier render. */
  distrustLive: boolean;
  patterns: string[];
  known: KnownSecrets;
}

const HIDDEN_AND_DIFFERENT = '(hidden, differs)';

function mapLeaves(value: Json, change: (leaf: Json) => Json): Json {
  if (Array.isArray(value)) return value.map(item => mapLeaves(item, change));
  if (!isMap(value)) return change(value);
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, child]) =>
      child === undefined ? [] : [[key, mapLeaves(child, change)]],
    ),
  );
}

/**
 * A copy with `value` at `path`; without the field if it is undefined. `guide` has the same shape
 * and unmasked keys, by which list items are found.
 */
function put(
  node: Json | undefined,
  path: FieldPath,
  value: Json | undefined,
  guide: Json | undefined = node,
): Json | undefined {
  if (!path.length) return value;
  const [step, ...rest] = path;
  if (node === HIDDEN) return value === HIDDEN_AND_DIFFERENT ? value : node;
  if (node === HIDDEN_AND_DIFFERENT || (node ?? value) === undefined)
    return node;
  if (typeof step === 'string') {
    const map = isMap(node) ? node : {};
    const child = put(
      valueAt(map, [step]),
      rest,
      value,
      valueAt(guide, [step]),
    );
    return { ...map, [step]: child };
  }
  const items = Array.isArray(node) ? [...node] : [];
  const index = indexOf(guide, step) ?? indexOf(items, step);
  const item =
    index === undefined
      ? put(isMap(step) && rest.length ? step : undefined, rest, value)
      : put(items[index], rest, value, valueAt(guide, [index]));
  // A removed item leaves a gap, so that the indexes of later differences hold.
  if (index !== undefined || value !== undefined)
    items[index ?? items.length] = item as Json;
  return items;
}

function indexOf(list: Json | undefined, step: Step): number | undefined {
  const item = valueAt(list, [step]);
  if (item === undefined || !Array.isArray(list)) return undefined;
  return typeof step === 'number' ? step : list.lastIndexOf(item);
}

/** Closes the gaps that `put` leaves. */
const tidy = (value: Json | undefined): JsonMap =>
  JSON.parse(
    JSON.stringify(value, (_key, child) =>
      Array.isArray(child) ? child.filter(item => item !== undefined) : child,
    ),
  );

/** Git's side, without the values that are made from a Secret or stand in for an unknown one. */
function declaredForm(object: DeclaredObject): JsonMap {
  const { desired, unknownFields } = readDeclared(object);
  const places = [
    ...(object.secretFields ?? []),
    ...unknownFields.map(({ path }) => path),
  ];
  const hidden = places.reduce<Json | undefined>(
    (form, path) =>
      valueAt(form, path) === undefined ? form : put(form, path, HIDDEN),
    desired,
  );
  return comparableForm(hidden as Manifest, false);
}

function masked(
  form: JsonMap,
  mask: Mask,
  { resource, known }: Subject,
): JsonMap {
  const reveal = (key: string, value: Json | undefined) =>
    // A Secret's keys are named by its findings too.
    groupKindOf(resource) === 'Secret' && key === 'data' && isMap(value)
      ? Object.fromEntries(
          Object.keys(value).map(name => [hideIn(name, known), HIDDEN]),
        )
      : (mask.reveal([key], value).value as Json);
  return Object.fromEntries(
    Object.entries(form).map(([key, value]) => [
      hideIn(key, known),
      reveal(key, value),
    ]),
  );
}

export function showObject(subject: Subject): ObjectSides {
  const { resource, declared, differences, patterns, known } = subject;
  const git = declared && declaredForm(declared);
  const live = subject.live && comparableForm(subject.live, false);
  const objects = [git, live].filter(side => side !== undefined);
  const mask = new Mask(resource, { patterns, objects, known });
  const whole = (form: Json | undefined) => {
    const { apiVersion, kind, name, namespace } = resource;
    const { metadata, ...rest } = tidy(form);
    // Leaving the bookkeeping out may empty the annotations.
    const others = Object.fromEntries(
      Object.entries(metadata ?? {}).filter(([, value]) => !isEqual(value, {})),
    );
    const identity = namespace ? { name, namespace } : { name };
    return { apiVersion, kind, metadata: { ...identity, ...others }, ...rest };
  };
  const shownGit = git && masked(git, mask, subject);
  if (!live) return { desired: shownGit && whole(shownGit) };

  const isDistrusted =
    subject.distrustLive ||
    declared?.uncertain ||
    declared?.secretFields?.length ||
    (declared && readDeclared(declared).unknownFields.length) ||
    // Such a difference cannot be found in the object, to take its masking from.
    differences.some(({ field }) => field.includes(HIDDEN));
  const trusted = new Set(leavesOf(shownGit));
  const base = mapLeaves(masked(live, mask, subject), leaf =>
    isDistrusted && leavesOf(leaf).some(text => !trusted.has(text))
      ? HIDDEN
      : leaf,
  );

  const byField = new Map(differences.map(one => [one.field, one]));
  const side = (valueOf: (difference: Finding) => unknown) =>
    whole(
      [...byField.values()]
        .filter(({ path }) => path.length)
        .reduce<Json | undefined>(
          (form, one) => put(form, one.path, valueOf(one) as Json, live),
          base,
        ),
    );
  return {
    desired: declared && side(one => one.desired ?? one.default),
    live: side(one =>
      isEqual(one.desired as Json, one.live as Json)
        ? HIDDEN_AND_DIFFERENT
        : one.live,
    ),
  };
}
