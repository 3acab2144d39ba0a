import { type Json, type JsonMap, get, isMap } from '../model/json';
import { isAssignedField } from '../normalize/assignedFields';
import { builtInDefaults } from '../normalize/defaults';
import { emptyMapMatters, isZero, meansUnset } from '../normalize/emptyValues';
import { isSameQuantity } from '../normalize/quantity';
import { Schema } from '../normalize/schema';
import { diffLists } from './diffLists';
import { type Mismatch, type Site, childSite } from './site';

// Half of one of these is not a valid value, so it comes and goes as one finding.
const INDIVISIBLE = new Set(['EnvVarSource', 'LifecycleHandler', 'Probe']);

/** Where `live` is not what the server would store for `desired`. */
export function diffValues(
  site: Site,
  desired: Json | undefined,
  live: Json | undefined,
): Mismatch[] {
  const sides = [desired, live].filter(
    side => side !== undefined && side !== null,
  );
  if (desired === live || !sides.length) return [];
  if (sides.every(isMap))
    return diffMaps(
      site,
      desired as JsonMap | undefined,
      live as JsonMap | undefined,
    );
  if (sides.every(Array.isArray)) {
    return diffLists(
      site,
      desired as Json[] | undefined,
      live as Json[] | undefined,
      diffValues,
    );
  }
  return diffScalars(site, desired, live);
}

function diffMaps(site: Site, desired?: JsonMap, live?: JsonMap): Mismatch[] {
  const inner = diffFields(site, desired, live);
  if (desired && live) return inner;
  const isWhole = inner.length
    ? INDIVISIBLE.has(site.schema.typeName ?? '')
    : emptyMapMatters(site.schema) && !isMap(site.default);
  return isWhole
    ? [{ site, type: desired ? 'removed' : 'added', desired, live }]
    : inner;
}

export function diffFields(
  site: Site,
  desired?: JsonMap,
  live?: JsonMap,
): Mismatch[] {
  const mismatches: Mismatch[] = [];
  for (const name of new Set([
    ...Object.keys(desired ?? {}),
    ...Object.keys(live ?? {}),
  ])) {
    const desiredValue = get(desired, name);
    const liveValue = get(live, name);
    if (desiredValue === liveValue) continue;
    const schema = site.schema.field(name);
    const field = childSite(
      site,
      name,
      schema ?? Schema.FREE_FORM,
      `f:${name}`,
    );
    if (!schema && liveValue === undefined) {
      mismatches.push({ site: field, type: 'pruned' });
      continue;
    }
    if (site.schema.builtIn && site.schema.typeName)
      field.qualifiedField = `${site.schema.typeName}.${name}`;
    field.default = defaultOf(field, site, name, desired, live ?? {});
    for (const mismatch of diffValues(field, desiredValue, liveValue))
      mismatches.push(mismatch);
  }
  return mismatches;
}

function defaultOf(
  field: Site,
  parent: Site,
  name: string,
  desired: JsonMap | undefined,
  live: JsonMap,
) {
  const { builtIn, isDictionary } = parent.schema;
  // Go decodes a null entry as the zero of the dictionary's type.
  if (builtIn && isDictionary && desired?.[name] === null)
    return field.schema.isQuantity ? '0' : '';
  const known = builtInDefaults.get(field.qualifiedField ?? '');
  const fromTable =
    typeof known === 'function'
      ? known({ declared: desired ?? live, live, liveObject: field.liveObject })
      : known;
  // A custom resource's default for a map applies only when the whole map is left out.
  const fromParent =
    builtIn || !desired ? get(parent.default, name) : undefined;
  const fromSchema =
    isDictionary || (builtIn && isMap(field.schema.default))
      ? undefined
      : field.schema.default;
  return fromTable ?? fromParent ?? fromSchema;
}

function diffScalars(
  site: Site,
  desired: Json | undefined,
  live: Json | undefined,
): Mismatch[] {
  const isUnset = (value: Json | undefined) =>
    value === undefined || meansUnset(site.qualifiedField, value);
  if (isUnset(live)) {
    if (isUnset(desired) || isSameScalar(site, desired, site.default))
      return [];
    return [
      { site, type: live === undefined ? 'removed' : 'changed', desired, live },
    ];
  }
  const isFilledIn =
    (site.default !== undefined && !isZero(site.default)) ||
    isAssignedField(site.liveObject.kind, site.qualifiedField);
  if (desired === undefined || (isUnset(desired) && isFilledIn)) {
    return isSameScalar(site, site.default, live)
      ? []
      : [{ site, type: 'added', live }];
  }
  return isSameScalar(site, desired, live)
    ? []
    : [{ site, type: 'changed', desired, live }];
}

function isSameScalar(
  { schema, parent }: Site,
  desired: Json | undefined,
  live: Json | undefined,
): boolean {
  if (desired === live) return true;
  if (
    [desired, live].some(side => side === undefined || typeof side === 'object')
  )
    return false;
  if (schema.isQuantity) {
    return isSameQuantity(
      String(desired),
      String(live),
      schema.builtIn && Boolean(parent?.schema.isDictionary),
    );
  }
  // The server's decoder skips line breaks, which `base64` inserts into long values.
  if (schema.isBase64)
    return Buffer.from(String(desired), 'base64').equals(
      Buffer.from(String(live), 'base64'),
    );
  // An integer beyond 2^53 in a floating-point field is stored rounded.
  return (
    typeof desired === 'bigint' &&
    typeof live === 'number' &&
    Number(desired) === live
  );
}
