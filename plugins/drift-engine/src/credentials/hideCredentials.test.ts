import { formatPath } from '../model/fieldPath';
import { hideCredentials } from './hideCredentials';

const resource = { apiVersion: 'v1', kind: 'ConfigMap', name: 'web' };
const TOKEN = ['ghp', 'a1'.repeat(18)].join('_');
const stored = (path, rest) => ({
  id: 'kept',
  resource,
  path,
  field: formatPath(path),
  ...rest,
});

it.each([
  [['data', 'DB_PASSWORD'], 'old', '(hidden)'],
  [['data', 'app.ini'], 'pw=old\npool=12', 'pw=(hidden)\npool=12'],
  [['env', { name: 'REDISPASS' }, 'value'], 'old', '(hidden)'],
  [['args'], ['--password', 'old', '-v'], ['--password', '(hidden)', '-v']],
  [['data'], { [TOKEN]: 'app' }, { '(hidden)': 'app' }],
])('masks a stored value at %j, once and for all', (path, value, shown) => {
  const sides = side => ({ desired: side, live: side, default: side });
  const masked = hideCredentials(stored(path, sides(value)));
  expect(masked).toEqual(stored(path, { ...sides(shown), masked: true }));
  expect(hideCredentials(masked)).toEqual(masked);

  const { path: _, ...pathless } = stored(path, sides(value));
  expect(hideCredentials(pathless)).toEqual({ ...masked, path: undefined });
});

it('hides a credential in the path and in the detail', () => {
  const finding = stored(['users', { value: TOKEN }], {
    detail: 'Ran with --token=old',
  });
  expect(hideCredentials(finding)).toEqual(
    stored(['users', { value: '(hidden)' }], {
      detail: 'Ran with --token=(hidden)',
      masked: true,
    }),
  );
});

it('leaves a harmless finding as it is', () => {
  const finding = stored(['spec', 'tokenTTL'], { desired: 60, live: null });
  expect(hideCredentials(finding)).toStrictEqual(finding);
});
