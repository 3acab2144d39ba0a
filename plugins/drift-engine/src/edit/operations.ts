import { type FieldPath, type Step, valueAt } from '../model/fieldPath';
import { type Json, get, isEmpty, isEqual, isMap } from '../model/json';

/** As in a JSON Patch. */
export interface Operation {
  op: 'add' | 'replace' | 'remove';
  path: Array<string | number>;
  value?: Json;
}

function indexIn(list: Json[], step: Step): number {
  return typeof step === 'number'
    ? step
    : list.lastIndexOf(valueAt(list, [step])!);
}

export interface Placing {
  /** Where a new item goes in its list. Default: last. */
  position?(list: Json[]): number;
  /** Whether a parent, this many steps above the value, goes once it is empty. */
  dropsParent?(height: number): boolean;
}

/** A copy with `value` at `path`, or without what was there. Missing parents are made. */
export function put(
  root: Json | undefined,
  path: FieldPath,
  value: Json | undefined,
  placing: Placing = {},
): Json | undefined {
  if (!path.length) return value;
  const [step, ...rest] = path;
  const old = valueAt(root, [step]);
  if (old === undefined && value === undefined) return root;
  const seed = typeof step === 'object' ? step : undefined;
  let child = put(old ?? seed, rest, value, placing);
  if (rest.length && isEmpty(child) && placing.dropsParent?.(rest.length))
    child = undefined;

  if (typeof step === 'string') {
    const entries = new Map(Object.entries(isMap(root) ? root : {}));
    if (child === undefined) entries.delete(step);
    else entries.set(step, child);
    return Object.fromEntries(entries);
  }
  const list = Array.isArray(root) ? [...root] : [];
  const items = child === undefined ? [] : [child];
  if (old !== undefined) list.splice(indexIn(list, step), 1, ...items);
  else list.splice(placing.position?.(list) ?? list.length, 0, ...items);
  return list;
}

/** The steps, in order, that turn one value into the other and touch nothing that they share. */
export function operationsBetween(
  before: Json | undefined,
  after: Json | undefined,
  path: Operation['path'] = [],
): Operation[] {
  if (isEqual(before, after)) return [];
  if (after === undefined) return [{ op: 'remove', path }];
  if (before === undefined) return [{ op: 'add', path, value: after }];
  if (isMap(before) && isMap(after)) {
    const own = (map: typeof before, key: string) =>
      get(map, key) ?? (Object.hasOwn(map, key) ? map[key] : undefined);
    return [
      ...new Set([...Object.keys(after), ...Object.keys(before)]),
    ].flatMap(key =>
      operationsBetween(own(before, key), own(after, key), [...path, key]),
    );
  }
  return Array.isArray(before) && Array.isArray(after)
    ? betweenLists(before, after, path)
    : [{ op: 'replace', path, value: after }];
}

function betweenLists(
  before: Json[],
  after: Json[],
  path: Operation['path'],
): Operation[] {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && isEqual(before[start], after[start])) start++;
  let end = 0;
  while (
    start + end < shorter &&
    isEqual(before.at(-1 - end), after.at(-1 - end))
  )
    end++;
  const [old, fresh] = [before, after].map(list =>
    list.slice(start, list.length - end),
  );
  return [
    ...fresh.flatMap((item, n) =>
      operationsBetween(old[n], item, [...path, start + n]),
    ),
    ...old.slice(fresh.length).map((): Operation => ({
      op: 'remove',
      path: [...path, start + fresh.length],
    })),
  ];
}
