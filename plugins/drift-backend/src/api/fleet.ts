import type { FleetService } from '../features/fleet/FleetService';
import type { Handlers } from './handlers';

export function fleetHandlers(fleet: FleetService) {
  return {
    getFleet: ({ credentials, query }) => fleet.table(credentials, query),
    getFacets: ({ credentials }) => fleet.facets(credentials),
    getHighlights: ({ credentials, query }) =>
      fleet.highlights(credentials, query),
    listUnmanaged: ({ credentials, query }) =>
      fleet.unmanaged(credentials, query),
    getCoverage: ({ credentials, query }) => fleet.coverage(credentials, query),
  } satisfies Partial<Handlers>;
}
