import { Mask } from './mask';

const mask = new Mask({ apiVersion: 'v1', kind: 'Pod', name: 'web' }, [], []);
const isHidden = (name, value) =>
  mask.reveal(['env', 0], { name, value }).masked;

it.each([
  ['DBPASS', 'x'],
  ['MYSQL_PASS_1', 'x'],
  ['APP_KEY_BASE', 'x'],
  ['BASIC_AUTH', 'x'],
  ['SLACK_WEBHOOK_URL', 'x'],
  ['CONNECTION', 'Server=db;Password=x'],
  ['JDBC_URL', 'jdbc:postgresql://db/shop?user=a&password=x'],
  ['JAVA_OPTS', '-Ddb.password=x'],
])('hides %s', (name, value) => {
  expect(isHidden(name, value)).toBe(true);
});

it.each([
  ['CACHE_BYPASS', 'true'],
  ['AUTH_URL', 'https://example.com'],
  ['JAVA_OPTS', '-Ddb.password=$(DB_PASSWORD)'],
])('shows %s', (name, value) => {
  expect(isHidden(name, value)).toBe(false);
});

it('hides only the argument that holds a password', () => {
  expect(mask.reveal(['args'], ['--port=80', '--token=x']).value).toEqual([
    '--port=80',
    '(hidden)',
  ]);
});
