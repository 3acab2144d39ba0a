import { z } from 'zod';
import type { Finding } from '../types/findings';
import type {
  Coverage,
  FleetFacets,
  FleetHighlights,
  FleetPage,
} from '../types/fleet';
import type { Page } from '../types/status';
import { HEALTH_ORDER, SYNC_ORDER } from '../types/status';
import { anyOf, entityRef, offsetQuery, string } from './fields';
import { answer } from './operation';

/**
 * Stands for an entity without a health in the overview's filter.
 *
 * @public
 */
export const NO_HEALTH = 'None';

const selectionQuery = offsetQuery.extend({
  mine: z.stringbool().default(false),
  team: anyOf(entityRef('group')),
  system: anyOf(entityRef('system')),
  environment: anyOf(string),
  cluster: anyOf(string),
});

const fleetQuery = selectionQuery.extend({
  sync: anyOf(z.enum(SYNC_ORDER)),
  health: anyOf(z.enum([...HEALTH_ORDER, NO_HEALTH])),
  search: string.trim().toLowerCase().default(''),
  sort: z
    .enum([
      'name',
      'owner',
      'sync',
      'health',
      'findings',
      'driftingSince',
      'worst',
    ])
    .default('sync'),
  order: z.enum(['asc', 'desc']).default('asc'),
});

export const fleetOperations = {
  getFleet: {
    method: 'get',
    path: '/fleet',
    summary: 'List entities for the overview',
    query: fleetQuery,
    answer: answer<FleetPage>(),
  },
  getFacets: {
    method: 'get',
    path: '/fleet/facets',
    summary: 'List the values to filter by',
    answer: answer<FleetFacets>(),
  },
  getHighlights: {
    method: 'get',
    path: '/fleet/highlights',
    summary: 'Read the trend, and the oldest and recurring drift',
    query: selectionQuery,
    answer: answer<FleetHighlights>(),
  },
  listUnmanaged: {
    method: 'get',
    path: '/fleet/unmanaged',
    summary: 'List unmanaged objects',
    query: selectionQuery,
    answer: answer<Page<Finding & { entityRef: string }>>(),
  },
  getCoverage: {
    method: 'get',
    path: '/fleet/coverage',
    summary: 'List the services not yet checked',
    query: selectionQuery,
    answer: answer<Coverage>(),
  },
} as const;
