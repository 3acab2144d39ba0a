import { type Json, get, isEqual, isMap } from '../model/json';
import {
  type Key,
  type Marks,
  childOf,
  entriesOf,
  isMarked,
  marksBelow,
} from './marks';
import type { Secrets } from './Secrets';

/** One place in a resource, with both of its values in clear. */
export interface Attribute {
  path: Key[];
  desired: Json | undefined;
  live: Json | undefined;
  sensitive: Marks;
  /** Where the desired value is known only after an apply. */
  unknown: Marks;
}

interface DiffOptions {
  secrets: Secrets;
  /** The plan for a replacement has null where the old resource has `false` or `0`. */
  isReplacement?: boolean;
}

function childrenOf(parent: Attribute): Attribute[] {
  const { path, desired, live, sensitive, unknown } = parent;
  const keys = [...entriesOf(desired), ...entriesOf(live)].map(([key]) => key);
  return [...new Set(keys)].map(key => ({
    path: [...path, key],
    desired: childOf(desired, key),
    live: childOf(live, key),
    sensitive: marksBelow(sensitive, key),
    unknown: marksBelow(unknown, key),
  }));
}

function areMaps({ desired, live }: Attribute): boolean {
  return isMap(desired ?? {}) && isMap(live ?? {});
}

function areListsOfOneLength({ desired, live }: Attribute): boolean {
  return (
    Array.isArray(desired) &&
    Array.isArray(live) &&
    desired.length === live.length
  );
}

function differs(attribute: Attribute, options: DiffOptions): boolean {
  const { desired, live, unknown } = attribute;
  if (isMarked(unknown) || desired === live) return false;
  if (areMaps(attribute) || areListsOfOneLength(attribute))
    return childrenOf(attribute).some(child => differs(child, options));
  const isEmpty = (value: Json | undefined) =>
    value === '' ||
    isEqual(value, []) ||
    (options.isReplacement && (value === false || value === 0));
  // Providers read an unset attribute back as empty. A new key of a map is not that.
  return !(
    (desired === null && isEmpty(live)) ||
    (live === null && isEmpty(desired))
  );
}

/** A plan does not tell lists from sets, in which an index says nothing about an item. */
function haveStableIndexes(attribute: Attribute): boolean {
  if (!areListsOfOneLength(attribute)) return false;
  const items = childrenOf(attribute);
  return items.length === 1
    ? areMaps(items[0])
    : items.every(({ desired, live }) => {
        const name = get(desired, 'name');
        return name !== undefined && name === get(live, 'name');
      });
}

/** The deepest differing attributes whose paths are stable and give no secret away. */
export function diffAttributes(
  attribute: Attribute,
  options: DiffOptions,
): Attribute[] {
  if (!differs(attribute, options)) return [];
  const { desired, live, sensitive } = attribute;
  const isOpen =
    (areMaps(attribute) || haveStableIndexes(attribute)) &&
    ![desired, live].some(value => options.secrets.covers(value, sensitive));
  return isOpen
    ? childrenOf(attribute).flatMap(child => diffAttributes(child, options))
    : [attribute];
}
