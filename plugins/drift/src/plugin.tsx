import {
  ApiBlueprint,
  createFrontendPlugin,
} from '@backstage/frontend-plugin-api';
import {
  EntityCardBlueprint,
  EntityContentBlueprint,
} from '@backstage/plugin-catalog-react/alpha';
import { driftApiFactory } from './api/driftApiFactory';
import { isDriftAvailable } from './isDriftAvailable';
import { entityContentRouteRef } from './routes';

const api = ApiBlueprint.make({
  params: defineParams => defineParams(driftApiFactory),
});

const statusCard = EntityCardBlueprint.make({
  name: 'status',
  params: {
    filter: isDriftAvailable,
    loader: () => import('./components/DriftCard').then(m => <m.DriftCard />),
  },
});

const findingsContent = EntityContentBlueprint.make({
  name: 'findings',
  params: {
    path: '/drift',
    title: 'Drift',
    routeRef: entityContentRouteRef,
    filter: isDriftAvailable,
    loader: () =>
      import('./components/DriftContent').then(m => <m.DriftContent />),
  },
});

/**
 * The plugin for the new frontend system.
 *
 * @public
 */
export default createFrontendPlugin({
  pluginId: 'drift',
  title: 'Drift',
  info: { packageJson: () => import('../package.json') },
  routes: { entityContent: entityContentRouteRef },
  extensions: [api, statusCard, findingsContent],
});
