import { SourceError } from '../../model/errors';
import { type Json, type JsonMap, isMap } from '../../model/json';

/** A place where a kustomization, or the config of a built-in plugin, names something to load. */
export interface Reference {
  /** A `resource` may be a folder; a `plugin` is a file or inline text that configures one. */
  role: 'resource' | 'file' | 'plugin';
  target: string;
  replace(target: string): void;
}

const UNSUPPORTED = [
  'helmcharts',
  'helmchartinflationgenerator',
  'helmglobals',
];

// Named one by one: Kustomize also unwraps lists, whose items would go unchecked.
const PLUGINS = [
  ...['ConfigMap', 'Secret'].map(name => `${name}Generator`),
  ...'Annotations Hash ImageTag Label Namespace Patch PatchJson6902 PatchStrategicMerge Prefix PrefixSuffix Replacement ReplicaCount SortOrder Suffix ValueAdd'
    .split(' ')
    .map(name => `${name}Transformer`),
];

/** Kustomize reads field names in any case, by Unicode's rules. */
const fold = (key: string) =>
  key.toUpperCase().toLowerCase().normalize('NFKC').toLowerCase();

function entries(
  map: Json | undefined,
  ...names: string[]
): Array<[JsonMap, string]> {
  if (!isMap(map)) return [];
  return Object.keys(map)
    .filter(key => names.includes(fold(key)))
    .map(key => [map, key]);
}

const children = (map: Json, ...names: string[]): Json[] =>
  entries(map, ...names).flatMap<Json>(([holder, key]) => holder[key] ?? []);

function referencesIn(
  map: Json,
  role: Reference['role'],
  ...names: string[]
): Reference[] {
  return entries(map, ...names).flatMap(([holder, key]): Reference[] => {
    const value = holder[key];
    if (typeof value === 'string' && value)
      return [{ role, target: value, replace: next => (holder[key] = next) }];
    if (!Array.isArray(value)) return [];
    return value.flatMap((target, index) =>
      typeof target === 'string'
        ? {
            role,
            target,
            replace: (next: string) => void (value[index] = next),
          }
        : [],
    );
  });
}

/** A generator's file is written as `path` or `key=path`. */
function generatorFiles(generator: Json): Reference[] {
  const files = referencesIn(generator, 'file', 'files').map(
    ({ role, target, replace }) => {
      const key = target.slice(0, target.indexOf('=') + 1);
      return {
        role,
        target: target.slice(key.length),
        replace: (next: string) => replace(key + next),
      };
    },
  );
  return [...files, ...referencesIn(generator, 'file', 'envs', 'env')];
}

/** A patch or a plugin's config may stand in place of its file's name. */
export const isInline = (target: string) => /\n|^\s*\{/.test(target);

export function kustomizationReferences(
  kustomization: JsonMap,
  file: string,
): Reference[] {
  const [unsupported] = entries(kustomization, ...UNSUPPORTED);
  if (unsupported)
    throw new SourceError(
      `${file}: the option ${unsupported[1]} is not supported`,
    );
  return [
    ...referencesIn(
      kustomization,
      'resource',
      'resources',
      'bases',
      'components',
    ),
    ...referencesIn(
      kustomization,
      'plugin',
      'generators',
      'transformers',
      'validators',
    ),
    ...referencesIn(kustomization, 'file', 'crds', 'configurations'),
    ...referencesIn(kustomization, 'file', 'patchesstrategicmerge').filter(
      ({ target }) => !isInlinePatch(target),
    ),
    ...children(
      kustomization,
      'patches',
      'patchesjson6902',
      'replacements',
      'openapi',
    ).flatMap(item => referencesIn(item, 'file', 'path')),
    ...children(kustomization, 'configmapgenerator', 'secretgenerator').flatMap(
      generatorFiles,
    ),
  ];
}

export function pluginReferences(config: JsonMap, file: string): Reference[] {
  if (
    config.apiVersion !== 'builtin' ||
    !PLUGINS.includes(String(config.kind)) ||
    entries(config, 'items').length
  ) {
    throw new SourceError(
      `${file}: the Kustomize plugin ${config.kind} is not supported`,
    );
  }
  return [
    ...referencesIn(config, 'file', 'path', 'targetfilepath'),
    ...referencesIn(config, 'file', 'paths').filter(
      ({ target }) => !isInlinePatch(target),
    ),
    ...children(config, 'replacements').flatMap(item =>
      referencesIn(item, 'file', 'path'),
    ),
    ...generatorFiles(config),
  ];
}

// Kustomize loads text that is no patch as a path, and a path with dot segments can hold a line break.
function isInlinePatch(target: string): boolean {
  return isInline(target) && !/^\/|(^|\/)\.\.\//.test(target);
}
