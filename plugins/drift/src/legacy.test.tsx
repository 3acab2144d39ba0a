import {
  EntityProvider,
  entityRouteRef,
} from '@backstage/plugin-catalog-react';
import { renderInTestApp, TestApiProvider } from '@backstage/test-utils';
import { screen } from '@testing-library/react';
import { Route, Routes } from 'react-router-dom';
import {
  DriftPage,
  driftPlugin,
  EntityDriftCard,
  EntityDriftContent,
  EntityDriftServicesCard,
} from '.';
import { entity } from './__fixtures__/builders';
import { fetchFixtures } from './__testUtils__/fetchFixtures';

const [{ api, factory }] = driftPlugin.getApis();
const client = factory({
  discoveryApi: { getBaseUrl: async () => 'http://portal.test/api/drift' },
  fetchApi: { fetch: fetchFixtures },
});
const slowly = { timeout: 30_000 };

it('renders the card and the tab through the plugin’s own client', async () => {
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

  expect(
    await screen.findByText('Keep for now', {}, slowly),
  ).toBeInTheDocument();
  expect(await screen.findByText('View details', {}, slowly)).toHaveAttribute(
    'href',
    '/drift',
  );
  expect(screen.getByRole('region', { name: 'Drift' })).toHaveTextContent(
    'OutOfSync',
  );
}, 90_000);

it('renders the page, and a group’s card that leads to it', async () => {
  await renderInTestApp(
    <TestApiProvider apis={[[api, client]]}>
      <EntityProvider entity={{ ...entity, kind: 'Group' }}>
        <EntityDriftServicesCard />
      </EntityProvider>
      <Routes>
        <Route path="/drift/*" element={<DriftPage />} />
      </Routes>
    </TestApiProvider>,
    {
      routeEntries: ['/drift/approvals'],
      mountedRoutes: { '/catalog/:namespace/:kind/:name': entityRouteRef },
    },
  );
  await screen.findByText('No request awaits your decision.', {}, slowly);
  await screen.findByText('18 OutOfSync', {}, slowly);
  expect(screen.getByText('View all')).toHaveAttribute(
    'href',
    '/drift?mine=false&team=group%3Adefault%2Fweb',
  );
}, 90_000);
