import { readFile, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { SourceError } from '../../model/errors';
import {
  type JsonMap,
  canonicalText,
  get,
  getList,
  getString,
  isMap,
} from '../../model/json';
import { decodeText } from '../../sources/decodeText';
import { LIMITS, formatMebibytes } from '../../sources/limits';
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

/** The first of the files that exists. */
export async function readMap(
  folder: string,
  ...names: string[]
): Promise<JsonMap> {
  for (const name of names) {
    const bytes = await readFile(join(folder, name)).catch(() => undefined);
    if (bytes) return parseYamlMap(decodeText(bytes, name), name);
  }
  return {};
}

export const readDependencies = async (folder: string) =>
  getList(
    await readMap(folder, 'requirements.yaml', 'Chart.yaml'),
    'dependencies',
  );

export async function readChartValues(folder: string): Promise<ChartValues> {
  // Whether a file is valid is for helm to say.
  const own = await readMap(folder, 'values.yaml').catch(() => ({}));
  const dependencies = await readDependencies(folder).catch(() => []);
  const subcharts = new Map<string, ChartValues>();
  for (const entry of await readdir(join(folder, 'charts')).catch(() => [])) {
    const inner = join(folder, 'charts', entry);
    const metadata = await readMap(inner, 'Chart.yaml').catch(() => ({}));
    const name = getString(metadata, 'name');
    if (!name || /^[._]/.test(entry)) continue;
    const keys = dependencies
      .filter(dependency => getString(dependency, 'name') === name)
      .map(dependency => getString(dependency, 'alias') || name);
    const values = await readChartValues(inner);
    for (const key of keys.length ? keys : [name]) subcharts.set(key, values);
  }
  const bytes = [...subcharts.values()].reduce(
    (sum, subchart) => sum + subchart.bytes,
    BYTES_PER_CHART + canonicalText(own).length,
  );
  if (bytes > LIMITS.fileBytes)
    throw new SourceError(
      `The values of the chart and its subcharts exceed the limit of ${formatMebibytes(LIMITS.fileBytes)}`,
    );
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
