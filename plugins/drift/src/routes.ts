import { createRouteRef } from '@backstage/core-plugin-api';

/** The Drift tab of an entity. Both frontend systems accept this kind of ref. */
export const entityContentRouteRef = createRouteRef({ id: 'drift' });
