import {
  type DeclaredObject,
  type Json,
  type Manifest,
  type ResourceRef,
  isMap,
} from 'backstage-plugin-drift-engine';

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

/** The texts and numbers in a value. A boolean or a null tells too little to hide all that equals it. */
export function scalarsOf(value: Json | undefined): string[] {
  if (typeof value === 'object')
    return Object.values(value ?? {}).flatMap(scalarsOf);
  return value === undefined || value === '' || typeof value === 'boolean'
    ? []
    : [String(value)];
}

export function redact(text: string, sensitive: string[]): string {
  return sensitive
    .flatMap(secret => [
      secret,
      JSON.stringify(secret).slice(1, -1),
      Buffer.from(secret).toString('base64'),
    ])
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .reduce((rest, form) => rest.replaceAll(form, '***'), text);
}

export const holdsAny = (text: string, sensitive: string[]) =>
  sensitive.some(secret => secret && text.includes(secret));

/** The texts that say where a finding is. Unlike its values, they are shown as they are. */
export function addressesOf(manifest: Manifest): string[] {
  const within = (value: Json | undefined): string[] => {
    if (Array.isArray(value))
      return value.flatMap(item => [
        ...(isMap(item) ? ITEM_KEYS.flatMap(key => scalarsOf(item[key])) : []),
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

/** Leaves out an object whose address would show a Secret. `known` is what it reads without Secrets. */
export function withholdIfRevealing(
  object: DeclaredObject,
  sensitive: string[],
  known: Set<string>,
): DeclaredObject {
  const reveals = (text: string) =>
    !known.has(text) && holdsAny(text, sensitive);
  if (!addressesOf(object.manifest).some(reveals)) return object;
  const safe = (text = '') => (reveals(text) ? redact(text, sensitive) : text);
  const { apiVersion, kind, metadata } = object.manifest;
  return {
    origin: object.origin,
    excluded: 'Its name, or the name of one of its fields, comes from a Secret',
    manifest: {
      apiVersion: safe(apiVersion),
      kind: safe(kind),
      metadata: {
        name: safe(metadata.name),
        namespace: safe(metadata.namespace),
      },
    },
  };
}

/** Such an entry would show the Secret as the name of an extraneous object. */
export function withoutRevealing(
  deployed: ResourceRef[] | undefined,
  sensitive: string[],
  knownNamespace: string,
): ResourceRef[] | undefined {
  return deployed?.filter(
    ({ name, namespace = '' }) =>
      !holdsAny(name, sensitive) &&
      (namespace === knownNamespace || !holdsAny(namespace, sensitive)),
  );
}
