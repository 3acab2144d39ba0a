import { ConfigReader } from '@backstage/config';
import { readFreeze } from './freezes';

const read = freeze =>
  readFreeze(new ConfigReader({ name: 'f', ...freeze }), 0);

it.each([
  ['2030-01-04T16:59:59Z', false],
  ['2030-01-04T17:00:00Z', true],
  ['2030-01-07T04:59:59Z', true],
  ['2030-01-07T05:00:00Z', false],
])('a weekend freeze in Berlin is on at %s: %s', (now, isOn) => {
  const weekend = { schedule: '0 18 * * 5', duration: { hours: 60 } };
  expect(read({ ...weekend, timeZone: 'Europe/Berlin' }).isOn(now)).toBe(isOn);
});

it.each([
  [{ schedule: 'Fridays', duration: '1h' }, 'freezes[0]'],
  [
    { schedule: '0 0 * * *', duration: '1h', timeZone: 'Nowhere' },
    'freezes[0]',
  ],
  [{ schedule: '0 0 * * *' }, 'needs a duration'],
  [{ from: '2030-01-01T00:00:00Z' }, 'until as an RFC 3339 time'],
  [{ from: '2030-01-02T00:00:00Z', until: '2030-01-01T00:00:00Z' }, 'later'],
])('refuses %j', (freeze, cause) => {
  expect(() => read(freeze)).toThrow(cause);
});
