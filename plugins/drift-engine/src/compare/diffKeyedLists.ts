import type { ItemKey } from '../model/fieldPath';
import { type Json, canonicalText, get, getString } from '../model/json';
import { isSequence } from '../normalize/listOrder';
import { type Diff, type Mismatch, type Site, childSite } from './site';

interface Item {
  value: Json;
  index: number;
}

/** The items that share a key: more than one when, say, an env name repeats. */
interface Group {
  step: ItemKey;
  desired: Item[];
  live: Item[];
}

const asKeyValue = (value: Json) =>
  typeof value === 'object' || typeof value === 'bigint'
    ? canonicalText(value)
    : value;

function keyOf(
  { schema }: Site,
  item: Json,
): { step: ItemKey; ownershipKey: string } {
  const names = schema.listKeys ?? [];
  if (!names.length)
    return {
      step: { value: asKeyValue(item) },
      ownershipKey: `v:${canonicalText(item)}`,
    };
  const fields = names.flatMap(name => {
    const fallback = schema.items.field(name)?.default;
    const written = get(item, name);
    const value =
      written === '' && schema.builtIn
        ? (fallback ?? written)
        : (written ?? fallback);
    return value === undefined ? [] : [[name, value] as const];
  });
  return {
    step: Object.fromEntries(
      fields.map(([name, value]) => [name, asKeyValue(value)]),
    ),
    ownershipKey: `k:${canonicalText(Object.fromEntries(fields))}`,
  };
}

export function diffKeyedLists(
  site: Site,
  desired: Json[],
  live: Json[],
  diff: Diff,
): Mismatch[] {
  const groups = new Map<string, Group>();
  for (const [side, list] of [
    ['desired', desired] as const,
    ['live', live] as const,
  ]) {
    list.forEach((value, index) => {
      if (value === null) return;
      const { step, ownershipKey } = keyOf(site, value);
      if (!groups.has(ownershipKey))
        groups.set(ownershipKey, { step, desired: [], live: [] });
      groups.get(ownershipKey)![side].push({ value, index });
    });
  }
  return [
    ...[...groups].flatMap(([ownershipKey, group]) =>
      diffGroup(site, ownershipKey, group, diff),
    ),
    ...diffOrder(site, [...groups.values()]),
  ];
}

function diffGroup(
  list: Site,
  ownershipKey: string,
  group: Group,
  diff: Diff,
): Mismatch[] {
  // The last of a repeated key takes effect and goes by the key; those before it go by position.
  const siteOf = (a: Item | undefined, b: Item | undefined): Site => {
    const [item, side] = a ? [a, group.desired] : [b!, group.live];
    const step = item === side.at(-1) ? group.step : item.index;
    const site = childSite(list, step, list.schema.items, ownershipKey);
    site.position = { desired: a?.index, live: b?.index };
    return site;
  };
  const diffPair = (a: Item, b: Item) => diff(siteOf(a, b), a.value, b.value);
  let { desired, live } = group;

  if (desired.length !== live.length && desired.length && live.length) {
    // Merging collapses a repeated key into its last item, which leaves the effect as it was.
    if (live.length === 1) return diffPair(desired.at(-1)!, live[0]);
    live = [...live];
    desired = desired.filter(item => {
      const twin = live.findIndex(other => !diffPair(item, other).length);
      if (twin >= 0) live.splice(twin, 1);
      return twin < 0;
    });
  }
  const paired = Math.min(desired.length, live.length);
  return [
    ...desired.slice(0, paired).flatMap((item, n) => diffPair(item, live[n])),
    ...desired.slice(paired).map((item): Mismatch => ({
      site: siteOf(item, undefined),
      type: 'removed',
      desired: item.value,
    })),
    ...live.slice(paired).map((item): Mismatch => ({
      site: siteOf(undefined, item),
      type: 'added',
      live: item.value,
    })),
  ];
}

function diffOrder(site: Site, groups: Group[]): Mismatch[] {
  const isEnv = site.schema.items.typeName === 'EnvVar';
  if (!isEnv && !isSequence(site.qualifiedField)) return [];
  const shared = groups.filter(
    group => group.desired.length && group.live.length,
  );
  const liveOrder = [...shared].sort(
    (a, b) => a.live[0].index - b.live[0].index,
  );
  if (shared.every((group, index) => group === liveOrder[index])) return [];
  if (isEnv && !changesExpansion(shared)) return [];
  const names = (order: Group[]) => order.map(({ step }) => step.name);
  return [
    { site, type: 'reordered', desired: names(shared), live: names(liveOrder) },
  ];
}

/** `$(NAME)` expands only a variable that is defined earlier. */
function changesExpansion(variables: Group[]): boolean {
  return variables.some(user => {
    const text =
      getString(user.desired[0].value, 'value')?.replaceAll('$$', '') ?? '';
    return variables.some(
      used =>
        text.includes(`$(${used.step.name})`) &&
        used.desired[0].index < user.desired[0].index !==
          used.live[0].index < user.live[0].index,
    );
  });
}
