import {
  type Json,
  type JsonMap,
  SourceError,
  isMap,
  parseYamlMap,
  mergeValues,
} from 'backstage-plugin-drift-engine';
import type { FluxCluster } from './FluxCluster';
import { scalarsOf } from './secrecy';
import { withLines } from './secretForms';
import type { HelmReleaseSpec } from './specs';
import { parseSetValue, setAtPath } from './targetPath';

export interface ReleaseValues {
  values: JsonMap;
  /** The same, with other values in place of those from Secrets. */
  decoy: JsonMap;
  sensitive: string[];
}

export async function readValues(
  cluster: FluxCluster,
  namespace: string,
  spec: HelmReleaseSpec,
): Promise<ReleaseValues> {
  let values: JsonMap = {};
  let decoy: JsonMap = {};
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
    decoy = add(decoy, isSecret ? scrambled(value) : value);
    if (isSecret) sensitive.push(...scalarsOf(value).flatMap(withLines));
  }
  const inline = spec.values ?? {};
  return {
    values: mergeValues(values, inline),
    decoy: mergeValues(decoy, inline),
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

function scrambled(value: Json | undefined): Json {
  if (Array.isArray(value)) return value.map(scrambled);
  if (isMap(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, child]) => [key, scrambled(child)]),
    );
  if (typeof value === 'string') return value && 'hidden';
  return typeof value === 'number' || typeof value === 'bigint'
    ? 1
    : (value ?? null);
}
