import { SourceError } from '../model/errors';
import { type Json, type JsonMap, leavesOf } from '../model/json';
import { parseYamlMap } from '../render/files';
import { mergeValues } from '../render/helm/chartValues';
import type { FluxCluster } from './FluxCluster';
import type { HelmReleaseSpec } from './specs';
import { standInFor } from './standIns';
import { parseSetValue, setAtPath } from './targetPath';

export interface ReleaseValues {
  values: JsonMap;
  /** The same, with other values in place of those from Secrets. */
  standIns: JsonMap;
  sensitive: string[];
}

export async function readValues(
  cluster: FluxCluster,
  namespace: string,
  spec: HelmReleaseSpec,
): Promise<ReleaseValues> {
  let values: JsonMap = {};
  let standIns: JsonMap = {};
  const sensitive: string[] = [];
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
    standIns = add(standIns, isSecret ? standInFor(value) : value);
    if (isSecret) sensitive.push(...leavesOf(value));
  }
  const inline = spec.values ?? {};
  return {
    values: mergeValues(values, inline),
    standIns: mergeValues(standIns, inline),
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
