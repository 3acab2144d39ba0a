import type { ObjectDiff, TargetObject } from '../types/objects';
import type { Page } from '../types/status';
import { offsetQuery } from './fields';
import { ENTITY_PATH, answer } from './operation';

export const objectOperations = {
  listObjects: {
    method: 'get',
    path: `${ENTITY_PATH}/objects`,
    summary: "List an entity's objects with sync and health, the worst first",
    query: offsetQuery,
    answer: answer<Page<TargetObject>>(),
  },
  getObjectDiff: {
    method: 'get',
    path: `${ENTITY_PATH}/objects/{id}/diff`,
    summary: 'Read a whole object from Git and the cluster',
    byPerson: true,
    answer: answer<ObjectDiff>(),
  },
} as const;
