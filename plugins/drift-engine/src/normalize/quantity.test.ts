import { isSameQuantity } from './quantity';

it.each([
  ['0.5', '500m'],
  ['.5', '+500m'],
  ['1024Mi', '1Gi'],
  ['1.5Gi', '1536Mi'],
  ['1.1Gi', '1181116006400m'],
  ['1e3', '1k'],
  ['1E3', '1000'],
  ['1E', '1e18'],
  ['1e-7', '100n'],
  ['0Gi', '0'],
  ['0.1n', '1n'],
])('%s equals %s', (desired, live) => {
  expect(isSameQuantity(desired, live, false)).toBe(true);
});

it.each([
  ['1G', '1Gi'],
  ['1m', '1M'],
  ['-1', '1'],
  ['9007199254740993', '9007199254740992'],
  ['1K', '1k'],
  ['', '0'],
  ['Mi', '0'],
])('%s differs from %s', (desired, live) => {
  expect(isSameQuantity(desired, live, false)).toBe(false);
});

it('rounds up to thousandths only in a resource list', () => {
  expect(isSameQuantity('0.0001', '1m', true)).toBe(true);
  expect(isSameQuantity('0.0001', '1m', false)).toBe(false);
});
