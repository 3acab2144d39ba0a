import { screen, waitFor } from '@testing-library/react';
import { finding, status } from '../../__fixtures__/builders';
import {
  click,
  fill,
  inPanel,
  mockApi,
  panel,
  renderDrift,
} from '../../__testUtils__/renderDrift';
import { DriftCard } from '../DriftCard';
import { DriftContent } from '../DriftContent';

const all = Array.from({ length: 300 }, (_, index) =>
  finding({
    id: `id${index}`,
    path: ['data', `key${index}`],
    field: `data.key${index}`,
  }),
);

async function show(element) {
  const whole = status({
    sync: 'OutOfSync',
    findings: all,
    findingCount: all.length,
  });
  const api = mockApi(whole);
  api.getEntityStatus.mockImplementation(async ({ findings }) => ({
    ...whole,
    findings: all.slice(0, findings),
  }));
  api.listFindings.mockImplementation(async ({ search, cursor = 0, limit }) => {
    const found = all.filter(({ field }) => field.includes(search));
    const end = Number(cursor) + limit;
    return {
      items: found.slice(Number(cursor), end),
      total: found.length,
      nextCursor: end < found.length ? `${end}` : undefined,
    };
  });
  await renderDrift(element, api);
  return api;
}

it('asks for a sample on the card, and says how many there are', async () => {
  const api = await show(<DriftCard />);
  expect(
    await screen.findByText('These are a few of 300 findings'),
  ).toBeVisible();
  expect(screen.getByText(/ and more fields$/)).toBeVisible();
  expect(
    api.getEntityStatus.mock.calls.map(([input]) => input.findings),
  ).toEqual([30]);
});

it('pages and searches all findings on the tab', async () => {
  await show(<DriftContent />);
  await screen.findByText('1–50 of 300');
  await click('Next');
  await screen.findByText('51–100 of 300');
  expect(panel('Changes')).toHaveTextContent('key50');
  fill('Filter findings', 'key299');
  await waitFor(() => expect(panel('Changes')).toHaveTextContent('key299'));
  expect(inPanel('Changes').getByText('1 finding')).toBeVisible();
});
