import { mockApis, renderTestApp } from '@backstage/frontend-test-utils';
import catalogPlugin from '@backstage/plugin-catalog/alpha';
import { catalogApiMock } from '@backstage/plugin-catalog-react/testUtils';
import { screen, within } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import plugin, { isDriftAvailable } from '.';
import { entity } from './__fixtures__/builders';
import { fetchFixtures } from './__testUtils__/fetchFixtures';

it('adds a card that leads to the tab, in the real catalog page', async () => {
  renderTestApp({
    features: [catalogPlugin, plugin],
    apis: [
      catalogApiMock({ entities: [entity] }),
      mockApis.fetch({ baseImplementation: fetchFixtures }),
    ],
    initialRouteEntries: ['/catalog/default/component/web'],
  });

  const link = await screen.findByRole(
    'link',
    { name: 'View details' },
    { timeout: 30_000 },
  );
  expect(screen.getByRole('region', { name: 'Drift' })).toHaveTextContent(
    'OutOfSync',
  );
  expect(link).toHaveAttribute('href', '/catalog/default/component/web/drift');

  await userEvent.click(link);
  const findings = await screen.findByRole(
    'region',
    { name: 'Changes' },
    { timeout: 30_000 },
  );
  expect(within(findings).getByText('replicas')).toBeInTheDocument();
}, 90_000);

it('keeps the extension ids that app configs name', () => {
  expect(plugin.getExtension('entity-card:drift/status')).toBeDefined();
  expect(plugin.getExtension('entity-content:drift/findings')).toBeDefined();
  expect(plugin.getExtension('entity-card:drift/services')).toBeDefined();
  expect(plugin.getExtension('page:drift')).toBeDefined();
});

it.each([
  ['Component', undefined, true],
  ['Resource', { 'drift/path': 'deploy' }, true],
  ['System', { 'drift/targets': '[]' }, true],
  ['Group', undefined, false],
])(
  'on a %s with annotations %j, is available: %s',
  (kind, annotations, expected) => {
    expect(
      isDriftAvailable({
        ...entity,
        kind,
        metadata: { name: 'web', annotations },
      }),
    ).toBe(expected);
  },
);
