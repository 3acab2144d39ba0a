import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type Json,
  type JsonMap,
  canonicalText,
  get,
  isMap,
} from '../../model/json';
import { type ChartValues, defaultsOf, mergeValues } from './chartValues';

// Helm's own limit.
const DEEPEST_PARAMETER = 31;

type Entries = Array<[string, Json | undefined]>;

/** A copy of a map without the nulls at the paths that `drops` names. Lists are values, and stay whole. */
function withoutNulls(
  map: JsonMap,
  drops: (path: string[]) => boolean = () => true,
  above: string[] = [],
): JsonMap {
  return Object.fromEntries(
    Object.entries(map).flatMap(([key, value]): Entries => {
      const path = [...above, key];
      if (isMap(value)) return [[key, withoutNulls(value, drops, path)]];
      return value === null && drops(path) ? [] : [[key, value]];
    }),
  );
}

/** Only the nulls of a map, with the maps that lead to them. */
function onlyNulls(map: JsonMap): JsonMap {
  return Object.fromEntries(
    Object.entries(map).flatMap(([key, value]): Entries => {
      const inner = isMap(value) ? onlyNulls(value) : {};
      if (Object.keys(inner).length) return [[key, inner]];
      return value === null ? [[key, null]] : [];
    }),
  );
}

const hasNulls = (map: JsonMap) => Object.keys(onlyNulls(map)).length > 0;

const isNullAt = (value: Json | undefined, path: string[]) => {
  const parent = get(value, ...path.slice(0, -1));
  return isMap(parent) && parent[path.at(-1)!] === null;
};

const chartsOf = (chart: ChartValues): ChartValues[] => [
  chart,
  ...[...chart.subcharts.values()].flatMap(chartsOf),
];

export const hasNullDefaults = (chart: ChartValues) =>
  chartsOf(chart).some(({ own }) => hasNulls(own));

/**
 * Helm 3.19 removes a key if a null from above meets a null default. A chart that lists its
 * dependencies hands them their own defaults, and so their own nulls.
 */
function cancelsOut(
  chart: ChartValues,
  path: string[],
  isFromAbove: boolean,
): boolean {
  const [key, ...rest] = path;
  const subchart = rest.length ? chart.subcharts.get(key) : undefined;
  const isNull = isNullAt(chart.own, path);
  if (!subchart) return isNull && isFromAbove;
  // The null must stay, to remove this value.
  if (get(chart.own, ...path) !== undefined) return false;
  const isHandedDown = isFromAbove || isNull || chart.listsDependencies;
  return cancelsOut(subchart, rest, isHandedDown);
}

/**
 * Makes any Helm treat null defaults as 3.19 does. Versions differ on the nulls in a chart's own
 * files, but agree on those in a values file. So this takes them out of the staged chart, and gives
 * the values to render with in place of `values`.
 */
export async function moveNullsToValues(
  chart: ChartValues,
  values: Array<JsonMap | string>,
  parameters: Array<{ name: string }>,
): Promise<Array<JsonMap | string>> {
  for (const { folder, own } of chartsOf(chart))
    if (hasNulls(own))
      await writeFile(
        join(folder, 'values.yaml'),
        canonicalText(withoutNulls(own)),
      );
  const given = values.filter(isMap).reduce(mergeValues, {});
  const isGone = (path: string[]) =>
    cancelsOut(chart, path, isNullAt(given, path));
  // `--set` cannot reach into a null.
  const set = new Set(
    parameters.flatMap(({ name }) => {
      const keys = name.replaceAll('\\', '').split(/[.[]/, DEEPEST_PARAMETER);
      return keys.map((_, depth) => keys.slice(0, depth).join('.'));
    }),
  );
  const nulls = withoutNulls(
    defaultsOf(chart),
    path => isGone(path) || set.has(path.join('.')),
  );
  // A null that overrides another values file stays too.
  const isOverriding = (path: string[]) =>
    values.some(other => get(other, ...path) !== undefined);
  return [
    onlyNulls(nulls),
    ...values.map(value =>
      isMap(value)
        ? withoutNulls(value, path => isGone(path) && !isOverriding(path))
        : value,
    ),
  ];
}
