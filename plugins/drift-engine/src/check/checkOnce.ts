import type { ClusterClient } from '../cluster/client';
import {
  type Collection,
  type CollectionState,
  listCollection,
} from '../cluster/collection';
import { Discovery } from '../cluster/discovery';
import type { DeclaredObject } from '../sources/manifests';
import { type CheckOptions, Checker, type Report } from './checker';
import { planCheck } from './plan';

const PARALLEL_LISTS = 8;

/**
 * Compares objects with a cluster as it is now, with one list per kind and namespace.
 *
 * @public
 */
export async function checkOnce(
  declared: DeclaredObject[],
  client: ClusterClient,
  options: CheckOptions & {
    namespace: string;
    onProgress?: (listed: number, total: number) => void;
  },
): Promise<Report> {
  const plan = await planCheck(
    declared,
    new Discovery(client),
    options.namespace,
  );
  const states = new Map<Collection, CollectionState>();
  const pending = plan.collections.values();
  const work = async () => {
    for (const collection of pending) {
      const state = await listCollection(client, collection).then(
        ({ objects }) =>
          new Map(objects.map(object => [object.metadata.name!, object])),
        error => client.unreachable(error),
      );
      states.set(collection, state);
      options.onProgress?.(states.size, plan.collections.length);
    }
  };
  await Promise.all(Array.from({ length: PARALLEL_LISTS }, work));
  return new Checker(options).check(
    plan,
    collection => states.get(collection)!,
    new Date(),
  );
}
