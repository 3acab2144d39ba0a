import { isDeepStrictEqual } from 'node:util';
import { reasonNotToCompare } from '../compare/expectations';
import { groupOf } from '../model/manifest';
import type { DeclaredObject } from '../sources/desiredState';
import {
  type Application,
  type RenderedApplication,
  namespaceOf,
  revisionsIn,
  sourcesOf,
} from './application';

const MOST_NAMED = 3;

type Resource = NonNullable<Application['status']['resources']>[number];

/** Go leaves out what is empty. */
function withoutEmpty(value: unknown): unknown {
  if (typeof value !== 'object' || !value) return value || undefined;
  const entries = Object.entries(value)
    .map(([key, child]) => [key, withoutEmpty(child)])
    .filter(([, child]) => child !== undefined);
  return entries.length ? Object.fromEntries(entries) : undefined;
}

/** Whether `status.resources` rests on the same revisions and options as the render. */
export function hasComparedTheSame(
  app: Application,
  { revisions }: RenderedApplication,
): boolean {
  const { sync, operationState } = app.status;
  const { source, sources, destination } = sync?.comparedTo ?? {};
  return (
    (sync?.status === 'Synced' || sync?.status === 'OutOfSync') &&
    // A sync may bring new kinds, on which a chart's render can depend.
    operationState?.phase !== 'Running' &&
    isDeepStrictEqual(
      revisionsIn(sync),
      revisions.map(({ revision }) => revision),
    ) &&
    isDeepStrictEqual(
      withoutEmpty([
        sources?.length ? sources : [source],
        destination?.namespace,
      ]),
      withoutEmpty([
        sourcesOf(app).map(one => one.source),
        app.spec.destination.namespace,
      ]),
    )
  );
}

/** How Argo CD's list of the Application's objects differs from a render, if it does. */
export function findDisagreement(
  app: Application,
  objects: DeclaredObject[],
): string | undefined {
  const theirs = (app.status.resources ?? []).filter(
    ({ requiresPruning }) => !requiresPruning,
  );
  const keyOf = ({ group = '', kind, namespace = '', name }: Resource) =>
    [group, kind, namespace, name].join('/');
  // Whether a kind has namespaces, only Argo CD's side tells.
  const keysOf = ({
    manifest: { apiVersion, kind, metadata },
  }: DeclaredObject) =>
    ['', metadata.namespace || namespaceOf(app)].map(namespace =>
      keyOf({
        group: groupOf(apiVersion),
        kind,
        namespace,
        name: metadata.name ?? '',
      }),
    );
  const [theirKeys, ourKeys] = [theirs.map(keyOf), objects.flatMap(keysOf)].map(
    keys => new Set(keys),
  );
  const renamedKinds = objects
    .filter(({ hasVaryingName }) => hasVaryingName)
    .map(({ manifest }) => manifest.kind);

  // Hooks, and objects that carry a copy of another's tracking id, have no status.
  const lacking = theirs
    .filter(one => one.status && one.name && !renamedKinds.includes(one.kind))
    .filter(one => !ourKeys.has(keyOf(one)))
    .map(({ kind, name }) => `${kind} ${name}`);
  const surplus = objects
    .filter(
      ({ excluded, manifest }) => !excluded && !reasonNotToCompare(manifest),
    )
    .filter(object => !keysOf(object).some(key => theirKeys.has(key)))
    .map(({ manifest }) => `${manifest.kind} ${manifest.metadata.name}`);
  const only = (who: string, names: string[]) => {
    const more = names.length - MOST_NAMED;
    return names.length
      ? `only ${who} has ${names.slice(0, MOST_NAMED).join(', ')}${more > 0 ? ` and ${more} more` : ''}`
      : [];
  };
  return (
    [only('Argo CD', lacking), only('Drift', surplus)].flat().join('; ') ||
    undefined
  );
}
