import {
  EntityProvider,
  entityRouteRef,
} from '@backstage/plugin-catalog-react';
import { renderInTestApp, TestApiProvider } from '@backstage/test-utils';
import { screen } from '@testing-library/react';
import { Route, Routes } from 'react-router-dom';
import { driftPlugin, EntityDriftCard, EntityDriftContent } from '.';
import { entity } from './__fixtures__/builders';
import { statuses } from './__fixtures__/statuses';

it('renders the card and the tab through the plugin’s own client', async () => {
  const [{ api, factory }] = driftPlugin.getApis();
  const client = factory({
    discoveryApi: { getBaseUrl: async () => 'http://portal.test/api/drift' },
    fetchApi: {
      fetch: async url =>
        Response.json(
          url.includes('/journal') ? { items: [] } : statuses.drifted,
        ),
    },
  });

  await renderInTestApp(
    <TestApiProvider apis={[[api, client]]}>
      <EntityProvider entity={entity}>
        <EntityDriftCard />
        <Routes>
          <Route path="/drift" element={<EntityDriftContent />} />
        </Routes>
      </EntityProvider>
    </TestApiProvider>,
    {
      routeEntries: ['/drift'],
      mountedRoutes: {
        '/catalog/:namespace/:kind/:name': entityRouteRef,
      },
    },
  );

  const slowly = { timeout: 30_000 };
  expect(
    await screen.findByText('spec.replicas', {}, slowly),
  ).toBeInTheDocument();
  expect(await screen.findByText('View details', {}, slowly)).toHaveAttribute(
    'href',
    '/drift',
  );
  expect(screen.getByRole('region', { name: 'Drift' })).toHaveTextContent(
    'OutOfSync',
  );
}, 90_000);
