import type { ObjectService } from '../features/objects/ObjectService';
import type { Handlers } from './handlers';

export function objectHandlers(objects: ObjectService) {
  return {
    listObjects: ({ credentials, path, query }) =>
      objects.list(credentials, path.entityRef, query),
    getObjectDiff: ({ credentials, path }) =>
      objects.diff(credentials, path.entityRef, path.id),
  } satisfies Partial<Handlers>;
}
