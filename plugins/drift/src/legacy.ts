import {
  createComponentExtension,
  createPlugin,
  createRoutableExtension,
} from '@backstage/core-plugin-api';
import { driftApiFactory } from './api/driftApiFactory';
import { entityContentRouteRef } from './routes';

/**
 * The plugin for the legacy frontend system.
 *
 * @public
 */
export const driftPlugin = createPlugin({
  id: 'drift',
  apis: [driftApiFactory],
  routes: { entityContent: entityContentRouteRef },
});

/**
 * An entity's sync and health, for its overview page.
 *
 * @public
 */
export const EntityDriftCard = driftPlugin.provide(
  createComponentExtension({
    name: 'EntityDriftCard',
    component: {
      lazy: () => import('./components/DriftCard').then(m => m.DriftCard),
    },
  }),
);

/**
 * An entity's findings, exceptions and journal, for a tab of their own.
 *
 * @public
 */
export const EntityDriftContent = driftPlugin.provide(
  createRoutableExtension({
    name: 'EntityDriftContent',
    mountPoint: entityContentRouteRef,
    component: () =>
      import('./components/DriftContent').then(m => m.DriftContent),
  }),
);
