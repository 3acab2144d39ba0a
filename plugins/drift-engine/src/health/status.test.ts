import { worstHealth } from './status';

it('ranks each status above all that follow it', () => {
  const order = [
    'Degraded',
    'Missing',
    'Unknown',
    'Progressing',
    'Suspended',
    'Healthy',
  ];
  const worst = order.map(
    (_, index) =>
      worstHealth(
        order
          .slice(index)
          .reverse()
          .map(status => ({ status })),
      ).status,
  );
  expect(worst).toEqual(order);
});

it('names the first culprit, and none among no items', () => {
  const items = ['Healthy', 'Degraded', 'Degraded'].map(status => ({ status }));
  expect(worstHealth(new Set(items))).toBe(items[1]);
  expect(worstHealth([])).toBeUndefined();
});
