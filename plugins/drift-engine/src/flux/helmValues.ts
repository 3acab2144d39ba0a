import { SourceError } from '../model/errors';
import { type Json, type JsonMap, get, isEqual, leavesOf } from '../model/json';
import { parseYamlMap } from '../render/files';
import { mergeValues } from '../render/helm/chartValues';
import { requireFewValues } from '../sources/expandedSize';
import type { FluxCluster } from './FluxCluster';
import type { HelmReleaseSpec } from './specs';
import { standInFor } from './standIns';
import { parseSetValue, setAtPath } from './targetPath';

export interface ReleaseValues {
  values: JsonMap;
  /** The same, with other values in place of those from Secrets. */
  standIns: JsonMap;
  sensitive: string[];
  /** A values file makes every number a float, which prints 10485760 as 1.048576e+07. */
  integers: Array<{ name: string; value: string }>;
}

export async function readValues(
  cluster: FluxCluster,
  namespace: string,
  spec: HelmReleaseSpec,
): Promise<ReleaseValues> {
  let values: JsonMap = {};
  let standIns: JsonMap = {};
  const sensitive: string[] = [];
  const inline = { values: spec.values ?? {}, standIns: spec.values ?? {} };
  const integers: Array<[string, number]> = [];
  for (const reference of spec.valuesFrom) {
    const { kind, name, targetPath, literal, optional } = reference;
    const key = reference.valuesKey || 'values.yaml';
    const origin = `key ${key} of ${kind} ${namespace}/${name}`;
    const text = (await cluster.readData({ ...reference, namespace }))?.get(
      key,
    );
    if (text === undefined && optional) continue;
    if (text === undefined)
      throw new SourceError(`spec.valuesFrom: there is no ${origin}`);

    const isSecret = kind === 'Secret';
    let value: Json = text;
    if (!targetPath) value = parseValues(text, origin, isSecret);
    else if (!literal) value = parseSetValue(text, origin);
    const add = (base: JsonMap, added: Json) =>
      targetPath
        ? setAtPath(base, targetPath, added)
        : mergeValues(base, added as JsonMap);
    values = add(values, value);
    requireFewValues(values);
    const standIn = isSecret ? standInFor(value) : value;
    standIns = add(standIns, standIn);
    // Flux lays the inline values on top, but has by then written into their maps.
    if (
      targetPath &&
      typeof get(inline.values, targetPath.split(/[.[]/)[0]) === 'object'
    ) {
      inline.values = add(inline.values, value);
      inline.standIns = add(inline.standIns, standIn);
    }
    // A command line would show a Secret to other processes.
    if (targetPath && typeof value === 'number' && !isSecret)
      integers.push([targetPath, value]);
    if (isSecret) sensitive.push(...leavesOf(value));
  }
  const merged = mergeValues(values, inline.values);
  return {
    values: merged,
    standIns: mergeValues(standIns, inline.standIns),
    integers: integers
      .filter(([path, value]) =>
        isEqual(setAtPath(merged, path, value), merged),
      )
      .map(([name, value]) => ({ name, value: String(value) })),
    sensitive,
  };
}

function parseValues(text: string, origin: string, isSecret: boolean): JsonMap {
  try {
    return parseYamlMap(text, origin);
  } catch (error) {
    throw isSecret
      ? new SourceError(`spec.valuesFrom: ${origin} is not a YAML map`)
      : error;
  }
}
