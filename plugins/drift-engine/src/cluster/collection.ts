import { ClusterError } from '../model/errors';
import { type Json, type JsonMap, getList, getString } from '../model/json';
import { type Manifest, groupOf } from '../model/manifest';
import type { ClusterClient } from './client';
import { type ResourceType, apiPath } from './discovery';

const PAGE_SIZE = 500;

/**
 * The objects of one kind in one namespace, or without one, in the whole cluster.
 *
 * @public
 */
export interface Collection {
  type: ResourceType;
  namespace?: string;
}

/**
 * A collection's objects by name, or why they are not known.
 *
 * @public
 */
export type CollectionState = ReadonlyMap<string, Manifest> | ClusterError;

export function collectionPath({ type, namespace }: Collection): string {
  return `${apiPath(type.apiVersion)}${namespace ? `/namespaces/${encodeURIComponent(namespace)}` : ''}/${type.plural}`;
}

/** Items of built-in lists come without their type. */
export function asManifest(
  item: Json,
  { apiVersion, kind }: ResourceType,
): Manifest {
  return Object.assign(item as JsonMap, { apiVersion, kind }) as Manifest;
}

/** Restates a 403 as the RBAC rule to add. */
export function explainRefusal(
  error: unknown,
  verb: string,
  { type, namespace }: Collection,
  client: ClusterClient,
) {
  const failure = client.unreachable(error);
  if (failure.status !== 403) return failure;
  const resource = [type.plural, groupOf(type.apiVersion)]
    .filter(Boolean)
    .join('.');
  const place = namespace ? ` in namespace ${namespace}` : '';
  return new ClusterError(
    `Missing RBAC verb "${verb}" on ${resource}${place} of cluster ${client.name}`,
    403,
  );
}

export async function listCollection(
  client: ClusterClient,
  collection: Collection,
  signal?: AbortSignal,
): Promise<{ objects: Manifest[]; resourceVersion: string }> {
  const objects: Manifest[] = [];
  const query = new URLSearchParams({ limit: String(PAGE_SIZE) });
  for (;;) {
    const page = await client
      .get(`${collectionPath(collection)}?${query}`, { signal })
      .catch(error => {
        throw explainRefusal(error, 'list', collection, client);
      });
    objects.push(
      ...getList(page, 'items').map(item => asManifest(item, collection.type)),
    );
    const next = getString(page, 'metadata', 'continue');
    if (!next)
      return {
        objects,
        resourceVersion: getString(page, 'metadata', 'resourceVersion') ?? '',
      };
    query.set('continue', next);
  }
}
