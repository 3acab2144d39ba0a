import { z } from 'zod';
import { anyOf, entityRef, offsetQuery, string } from '../http/requests';
import { HEALTH_ORDER, SYNC_ORDER } from '../status/summary';

export const NO_HEALTH = 'None';

export const selectionQuery = offsetQuery.extend({
  mine: z.stringbool().default(false),
  team: anyOf(entityRef('group')),
  system: anyOf(entityRef('system')),
  environment: anyOf(string),
  cluster: anyOf(string),
});

export const fleetQuery = selectionQuery.extend({
  sync: anyOf(z.enum(SYNC_ORDER)),
  health: anyOf(z.enum([...HEALTH_ORDER, NO_HEALTH])),
  search: string.trim().toLowerCase().default(''),
  sort: z
    .enum(['name', 'owner', 'sync', 'health', 'findings', 'driftingSince'])
    .default('sync'),
  order: z.enum(['asc', 'desc']).default('asc'),
});

export type SelectionQuery = z.output<typeof selectionQuery>;
export type FleetQuery = z.output<typeof fleetQuery>;
