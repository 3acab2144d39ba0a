import { OWN_MANAGER, roleOf } from '../compare/managers';
import { DEPLOYED_BY_DRIFT } from '../compare/rewrites';
import type { ComparisonSettings } from '../compare/settings';
import type { FieldPath, ItemKey } from '../model/fieldPath';
import {
  type Json,
  type JsonMap,
  get,
  getList,
  getString,
  isMap,
  parseJson,
} from '../model/json';
import type { Manifest } from '../model/manifest';

/** The keys that lead to one field in `fieldsV1`. */
type Keys = string[];

/** What tells one entry of `managedFields` from another. */
export interface Holder {
  manager: string;
  operation: string;
  subresource?: string;
}

/** @public */
export interface Heir extends Holder {
  fields: Keys[];
  /** Other managers whose hold on the fields ends too. */
  relieves?: string[];
  /** It gets an entry with the time of the write, and no field. */
  isMark?: boolean;
}

/**
 * Marks a write under a deployer's name that its record lacks, so that it does not pass for admission's.
 *
 * @public
 */
export const PAST_THE_RECORD: Heir = {
  manager: DEPLOYED_BY_DRIFT,
  operation: 'Update',
  fields: [],
  isMark: true,
};

// An object without entries would go whole to `before-first-apply`, which conflicts with every deployer.
const PLACEHOLDER: Keys = ['f:metadata', 'f:annotations', 'f:drift/recreated'];

const entriesOf = (live: Manifest) =>
  getList(live, 'metadata', 'managedFields').filter(isMap);

const holderOf = (entry: Json): Holder => ({
  manager: getString(entry, 'manager') ?? '',
  operation: getString(entry, 'operation') ?? 'Update',
  subresource: getString(entry, 'subresource'),
});

const idOf = ({ manager, operation, subresource }: Holder) =>
  JSON.stringify([manager, operation, subresource]);

function flatten(node: Json | undefined, keys: Keys = []): Keys[] {
  const children = Object.entries(isMap(node) ? node : {});
  if (!children.length) return keys.length ? [keys] : [];
  return children.flatMap(([key, child]) =>
    key === '.' ? [keys] : flatten(child, [...keys, key]),
  );
}

function toTree(fields: Keys[]): JsonMap {
  const below = new Map<string, Keys[]>();
  for (const [first, ...rest] of fields.filter(keys => keys.length)) {
    if (!below.has(first)) below.set(first, []);
    below.get(first)!.push(rest);
  }
  const isOwnedItself = below.size > 0 && fields.some(keys => !keys.length);
  return Object.fromEntries([
    ...(isOwnedItself ? [['.', {}]] : []),
    ...[...below].map(([key, rest]) => [key, toTree(rest)]),
  ]);
}

const fieldsOf = (entry: Json | undefined) => flatten(get(entry, 'fieldsV1'));

const among = (fields: Keys[]) => {
  const known = new Set(fields.map(keys => JSON.stringify(keys)));
  return (keys: Keys) => known.has(JSON.stringify(keys));
};

export function toFieldPath(keys: Keys): FieldPath {
  return keys.map(key => {
    if (key.startsWith('f:')) return key.slice(2);
    const value = parseJson(key.slice(2));
    return (key.startsWith('k:') ? value : { value }) as ItemKey;
  });
}

export function fieldsHeldBy(live: Manifest, manager: string): Keys[] {
  return entriesOf(live)
    .filter(entry => entry.manager === manager)
    .flatMap(fieldsOf);
}

/** Those who held the fields on an earlier version of the object. */
export function formerHolders(before: Manifest, fields: Keys[]): Heir[] {
  const isAsked = among(fields);
  return entriesOf(before)
    .map(entry => ({
      ...holderOf(entry),
      fields: fieldsOf(entry).filter(isAsked),
    }))
    .filter(heir => heir.fields.length);
}

/** Who deploys a target: the deployer on most of its objects, since a hotfix by `kubectl apply` touches few. */
export function findDeployer(
  objects: Manifest[],
  settings: ComparisonSettings = {},
): Holder | undefined {
  const votes = new Map<string, { holder: Holder; count: number }>();
  for (const holder of objects.flatMap(entriesOf).map(holderOf)) {
    const { manager, operation, subresource } = holder;
    if (subresource || [OWN_MANAGER, 'before-first-apply'].includes(manager))
      continue;
    if (roleOf(manager, operation, settings) !== 'deployer') continue;
    const count = (votes.get(idOf(holder))?.count ?? 0) + 1;
    votes.set(idOf(holder), { holder, count });
  }
  const most = Math.max(...[...votes.values()].map(({ count }) => count));
  const leaders = [...votes.values()]
    .filter(({ count }) => count === most)
    .map(({ holder }) => holder);
  const appliers = leaders.filter(({ operation }) => operation === 'Apply');
  const preferred = leaders.length > 1 ? appliers : leaders;
  // Beside another tool that applies, plain `kubectl` is the hotfix.
  const candidates =
    preferred.length > 1
      ? preferred.filter(({ manager }) => manager !== 'kubectl')
      : preferred;
  return candidates.length === 1 ? candidates[0] : undefined;
}

function withoutRelievedFields(
  entry: JsonMap,
  heirs: Heir[],
  apiVersion: string,
): JsonMap[] {
  const { manager } = holderOf(entry);
  const lost = heirs.flatMap(({ fields, relieves }) =>
    relieves?.includes(manager) ? fields : [],
  );
  if (!lost.length || entry.apiVersion !== apiVersion) return [entry];
  const isLost = among(lost);
  const kept = fieldsOf(entry).filter(keys => !isLost(keys));
  return kept.length ? [{ ...entry, fieldsV1: toTree(kept) }] : [];
}

/** The object without one manager. Its fields go to their heirs, or else to nobody. */
export function withFieldsHandedOver(
  live: Manifest,
  manager: string,
  heirs: Heir[],
): Manifest {
  const { apiVersion } = live;
  const time = entriesOf(live).find(entry => entry.manager === manager)?.time;
  const marks = heirs.flatMap(heir =>
    heir.isMark && time ? heir.manager : [],
  );
  const entries = entriesOf(live)
    .filter(
      entry =>
        entry.manager !== manager && !marks.includes(String(entry.manager)),
    )
    .flatMap(entry => withoutRelievedFields(entry, heirs, apiVersion));
  const give = ({ fields, relieves, isMark, ...holder }: Heir) => {
    const index = entries.findIndex(
      entry => idOf(holderOf(entry)) === idOf(holder),
    );
    const entry: JsonMap = entries[index] ?? {
      ...holder,
      apiVersion,
      fieldsType: 'FieldsV1',
      time,
    };
    // In another API version the same keys may name other fields.
    if (!fields.length || entry.apiVersion !== apiVersion) return;
    const fieldsV1 = toTree([...fieldsOf(entry), ...fields]);
    entries[index < 0 ? entries.length : index] = { ...entry, fieldsV1 };
  };
  for (const heir of heirs) {
    const givers = [manager, ...(heir.relieves ?? [])];
    const isHeld = among(givers.flatMap(giver => fieldsHeldBy(live, giver)));
    const isMark = marks.includes(heir.manager);
    give({
      ...heir,
      fields: isMark ? [PLACEHOLDER] : heir.fields.filter(isHeld),
    });
  }
  if (!entries.length && time)
    give({ manager, operation: 'Update', fields: [PLACEHOLDER] });
  return { ...live, metadata: { ...live.metadata, managedFields: entries } };
}
