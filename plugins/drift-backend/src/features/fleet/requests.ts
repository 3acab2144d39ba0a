import type { Parsed } from 'backstage-plugin-drift-common';

export type SelectionQuery = Parsed<'getHighlights', 'query'>;
export type FleetQuery = Parsed<'getFleet', 'query'>;
