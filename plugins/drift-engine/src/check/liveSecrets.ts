import { ClusterError } from '../model/errors';
import {
  type Manifest,
  type ResourceRef,
  groupKindOf,
} from '../model/manifest';
import type { ReadCollection } from './options';
import type { Plan } from './plan';

/** The live side of the Secrets that a plan declares or has dropped. */
export function liveSecretsOf(plan: Plan, read: ReadCollection): Manifest[] {
  const isSecret = ({ resource }: { resource: ResourceRef }) =>
    groupKindOf(resource) === 'Secret';
  const served = plan.objects
    .filter(isSecret)
    .flatMap(({ resource, placement }) =>
      placement.is === 'served' ? { resource, ...placement } : [],
    );
  return [...served, ...plan.dropped.filter(isSecret)].flatMap(
    ({ resource, collection }) => {
      const state = read(collection);
      return state instanceof ClusterError
        ? []
        : (state.get(resource.name) ?? []);
    },
  );
}
