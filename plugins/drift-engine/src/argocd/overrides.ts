import { type FieldPath, formatPath } from '../model/fieldPath';
import type { Finding } from '../model/finding';
import {
  type Json,
  get,
  getList,
  getString,
  isEqual,
  leavesOf,
} from '../model/json';
import { lastAppliedOf } from '../normalize/quirks';
import { APPLICATION_TYPE, type Application } from './application';

/** What `argocd app set -p` and `--kustomize-image` write. */
const PARAMETERS = ['helm.parameters', 'kustomize.images'];
/** The options that hold a value, and do not point to one in Git. */
const OPTIONS = [
  ...PARAMETERS,
  ...['helm.values', 'helm.valuesObject'],
  ...'replicas patches namePrefix nameSuffix namespace commonLabels commonAnnotations'
    .split(' ')
    .map(name => `kustomize.${name}`),
  ...['directory.jsonnet.extVars', 'directory.jsonnet.tlas'],
  ...['plugin.env', 'plugin.parameters'],
];
/** Argo CD's UI and command, and the tools that people edit an object with. */
const BY_HAND = /^(argocd(-server)?|kubectl-(edit|patch)|Mozilla|k9s)$/;

/** The items of a list by their names, or any other value whole. */
function partsOf(value: Json | undefined): Map<string | undefined, Json> {
  if (value === undefined) return new Map();
  return Array.isArray(value) && value.every(item => getString(item, 'name'))
    ? new Map(value.map(item => [getString(item, 'name'), item]))
    : new Map([[undefined, value]]);
}

/** The values that somebody set on the Application itself, beyond what it was applied with. */
export function findOverrides(app: Application): Finding[] {
  const { name, namespace, managedFields = [] } = app.metadata;
  const spec = app.spec as Json;
  const applied = get(lastAppliedOf(app as Json), 'spec');
  const editorOf = (...keys: string[]) =>
    managedFields.find(
      ({ manager = '', fieldsV1 }) =>
        BY_HAND.test(manager) &&
        get(fieldsV1 as Json, 'f:spec', ...keys.map(key => `f:${key}`)),
    );
  const isList = Boolean(app.spec.sources?.length);
  const sourcesIn = (value: Json | undefined) =>
    isList ? getList(value, 'sources') : [get(value, 'source')];
  // A list has one owner, and so has an Application made in Argo CD's UI. Its other options then define it.
  const isEvidenceCoarse = !applied && (isList || editorOf('project'));

  return sourcesIn(spec).flatMap((source, index) =>
    (isEvidenceCoarse ? PARAMETERS : OPTIONS).flatMap(option => {
      const keys = option.split('.');
      const editor = isList ? editorOf('sources') : editorOf('source', ...keys);
      const at: FieldPath = [
        'spec',
        ...(isList ? ['sources', index] : ['source']),
        ...keys,
      ];
      const before = partsOf(get(sourcesIn(applied)[index], ...keys));
      const now = partsOf(get(source, ...keys));
      // A removal leaves no manager, and Argo CD itself drops what is empty.
      const isOverride = (key: string | undefined) =>
        now.has(key)
          ? editor && !isEqual(now.get(key), before.get(key))
          : leavesOf(before.get(key)).length > 0;
      return [...new Set([...now.keys(), ...before.keys()])]
        .filter(isOverride)
        .map((key): Finding => {
          const live = now.get(key);
          const change = before.has(key) ? 'changed' : 'added';
          const path = key ? [...at, { name: key }] : at;
          return {
            type: now.has(key) ? change : 'removed',
            cause: 'live-edit',
            override: true,
            resource: { ...APPLICATION_TYPE, namespace, name },
            path,
            field: formatPath(path),
            desired: before.get(key),
            live,
            manager: editor?.manager,
            detail: `It was ${now.has(key) ? 'set on' : 'removed from'} the Application and not in Git, and Argo CD deploys that`,
          };
        });
    }),
  );
}
