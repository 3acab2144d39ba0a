import { type Json, isMap, leavesOf } from '../model/json';
import type { Manifest, ResourceRef } from '../model/manifest';
import { matchesWildcard } from '../model/wildcard';
import type { DeclaredObject, DesiredState } from '../sources/desiredState';

const WITHHELD =
  'Its name, or the name of one of its fields, comes from a Secret';
// Without a twin to tell, `1` would be found in every `v1`.
const LONGEST_BY_CHANCE = 4;
const SHORTEST_TELLING = 8;

// The fields by which Kubernetes tells list items apart, and which a finding's path therefore quotes.
const ITEM_KEYS = [
  'name',
  'key',
  'type',
  'ip',
  'port',
  'containerPort',
  'mountPath',
  'devicePath',
  'topologyKey',
];

const holdsAny = (text: string, sensitive: string[]) =>
  sensitive.some(
    secret => secret && text.toLowerCase().includes(secret.toLowerCase()),
  );

/** The texts that say where a finding is. Unlike its values, they are shown as they are. */
function addressesOf(manifest: Manifest): string[] {
  const within = (value: Json | undefined): string[] => {
    if (Array.isArray(value))
      return value.flatMap(item => [
        ...(isMap(item) ? ITEM_KEYS.flatMap(key => leavesOf(item[key])) : []),
        ...within(item),
      ]);
    return isMap(value)
      ? Object.entries(value).flatMap(([key, child]) => [key, ...within(child)])
      : [];
  };
  const { apiVersion, kind, metadata } = manifest;
  return [
    apiVersion,
    kind,
    metadata.name ?? '',
    metadata.namespace ?? '',
    ...within(manifest),
  ];
}

/**
 * Leaves out an object whose address is made from a Secret. `twin` is what it reads with stand-ins
 * for the `sensitive` values.
 */
export function withholdIfRevealing(
  object: DeclaredObject,
  twin: Manifest | undefined,
  sensitive: string[],
): DeclaredObject {
  const addresses = addressesOf(object.manifest);
  const others = twin ? addressesOf(twin) : [];
  const known = new Set(others);
  // A stand-in may also switch whole fields on or off, and their names tell nothing.
  const isAlike = addresses.length === others.length && !object.hasVaryingName;
  const sought = sensitive.filter(
    text => twin || text.length > LONGEST_BY_CHANCE,
  );
  const reveals = (text: string) =>
    !known.has(text) && (isAlike || holdsAny(text, sought));
  if (!addresses.some(reveals)) return object;

  const [apiVersion, kind, name, namespace] = addresses
    .slice(0, 4)
    .map((text, index) =>
      reveals(text) ? commonWords(text, others[index]) : text,
    );
  return {
    origin: object.origin,
    excluded: WITHHELD,
    manifest: { apiVersion, kind, metadata: { name, namespace } },
  };
}

export const isWithheld = ({ excluded }: DeclaredObject) =>
  excluded === WITHHELD;

/** Such as `tls-***`. */
function commonWords(text: string, other = ''): string {
  const words = other.split('-');
  return text
    .split('-')
    .map((word, index) => (word === words[index] ? word : '***'))
    .join('-')
    .replace(/\*\*\*(-\*\*\*)+/g, '***');
}

/** What was deployed, but for names that would show a Secret, now or as it was, as an extraneous object. */
export function deployedWithoutSecrets(
  { deployed, objects, sensitive = [] }: DesiredState,
  knownNamespace: string,
): ResourceRef[] | undefined {
  const withheld = objects.filter(isWithheld);
  const telling = sensitive.filter(text => text.length >= SHORTEST_TELLING);
  const fits = (pattern = '', text = '') =>
    matchesWildcard(pattern.replaceAll('***', '*') || '*', text);
  return deployed?.filter(
    ({ kind, name, namespace = '' }) =>
      !holdsAny(name, telling) &&
      (namespace === knownNamespace || !holdsAny(namespace, telling)) &&
      !withheld.some(
        ({ manifest }) =>
          fits(manifest.kind, kind) &&
          fits(manifest.metadata.name, name) &&
          fits(manifest.metadata.namespace, namespace),
      ),
  );
}
