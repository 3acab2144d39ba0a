import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { LimitError } from '../../model/errors';
import {
  type JsonMap,
  canonicalText,
  get,
  getList,
  getString,
  isMap,
} from '../../model/json';
import { decodeText } from '../../sources/decodeText';
import { giveWay } from '../../sources/giveWay';
import { MAP_LIMITS, formatMebibytes } from '../../sources/limits';
import { parseYamlMap } from '../files';

/** The `values.yaml` of a staged chart, and those of its subcharts. */
export interface ChartValues {
  folder: string;
  own: JsonMap;
  listsDependencies: boolean;
  /** Of all the values, with a subchart counted for each of its aliases. */
  bytes: number;
  /** By the key that a subchart's values go under: its alias, or else its name. */
  subcharts: Map<string, ChartValues>;
}

// So that charts without values count too.
const BYTES_PER_CHART = 1024;

const statOf = (path: string) =>
  existsSync(path) ? statSync(path) : undefined;

/** The first of the files that exists. */
export async function readMap(
  folder: string,
  ...names: string[]
): Promise<JsonMap> {
  await giveWay();
  const name = names.find(one => statOf(join(folder, one))?.isFile());
  return name
    ? parseYamlMap(decodeText(readFileSync(join(folder, name)), name), name)
    : {};
}

/** The names in a chart's `charts` folder. */
export function subchartsOf(folder: string): string[] {
  const charts = join(folder, 'charts');
  return statOf(charts)?.isDirectory() ? readdirSync(charts) : [];
}

export const readDependencies = async (folder: string) =>
  getList(
    await readMap(folder, 'requirements.yaml', 'Chart.yaml'),
    'dependencies',
  );

/** Whether a file is valid is for helm to say. */
const leaveToHelm =
  <Empty>(empty: Empty) =>
  (error: unknown) => {
    if (error instanceof LimitError) throw error;
    return empty;
  };

export async function readChartValues(folder: string): Promise<ChartValues> {
  const own = await readMap(folder, 'values.yaml').catch(leaveToHelm({}));
  const dependencies = await readDependencies(folder).catch(leaveToHelm([]));
  let bytes = BYTES_PER_CHART + canonicalText(own).length;
  const subcharts = new Map<string, ChartValues>();
  for (const entry of subchartsOf(folder)) {
    const inner = join(folder, 'charts', entry);
    const metadata = await readMap(inner, 'Chart.yaml').catch(leaveToHelm({}));
    const name = getString(metadata, 'name');
    if (!name || /^[._]/.test(entry)) continue;
    const keys = dependencies
      .filter(dependency => getString(dependency, 'name') === name)
      .map(dependency => getString(dependency, 'alias') || name);
    const values = await readChartValues(inner);
    for (const key of keys.length ? keys : [name]) {
      subcharts.set(key, values);
      bytes += values.bytes;
    }
    if (bytes > MAP_LIMITS.sourceBytes)
      throw new LimitError(
        `The values of the chart and its subcharts exceed the limit of ${formatMebibytes(MAP_LIMITS.sourceBytes)}`,
      );
  }
  const listsDependencies = dependencies.length > 0;
  return { folder, own, listsDependencies, bytes, subcharts };
}

/** All of them in one map, as a values file would override them. Nulls stay. */
export function defaultsOf({ own, subcharts }: ChartValues): JsonMap {
  const below = [...subcharts].map(([key, chart]) => [key, defaultsOf(chart)]);
  return mergeValues(Object.fromEntries(below), own);
}

/** Lays values over others as Helm does: maps merge, and anything else replaces. */
export function mergeValues(base: JsonMap, over: JsonMap): JsonMap {
  const entries = Object.entries(over).map(([key, value]) => {
    const below = get(base, key);
    return [
      key,
      isMap(below) && isMap(value) ? mergeValues(below, value) : value,
    ];
  });
  return { ...base, ...Object.fromEntries(entries) };
}
