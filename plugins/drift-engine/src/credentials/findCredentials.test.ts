import fc from 'fast-check';
import { hideInText } from './findCredentials';

const base64 = text => Buffer.from(text).toString('base64');
const pem = (kind, body) =>
  `-----BEGIN ${kind}-----\n${body}\n-----END ${kind}-----`;
const PRIVATE = ['PRIVATE', 'KEY'].join(' ');
const quote = JSON.stringify;

// Exactly what lies between « and » must be hidden.
const SAMPLES = [
  '[{"value":"«s3cret»","name":"DB_PASSWORD"},{"value":"12","name":"POOL"}]',
  '- value: «two words»\n  name: DB_PASSWORD\n- value: 12\n  name: POOL',
  'password «s3cret» # the default\npool 12',
  'proxy_set_header X-Api-Key «s3cret»;\nproxy_set_header Host a;',
  'jdbc:oracle:thin:app/«s3cret»@db:1521',
  'WIFI_PSK=«s3cret»\nROUTING_KEY=orders\nTOKEN_BUCKET_RATE=12',
  'DB_PASSWORD=«$ECRET1»',
  'password="«s3cret»"#default\npool=12',
  'db.password=«s3cret»\npool=12',
  'db.password = «two words»\r\npool = 12',
  'db.password:«s3cret»\npool:12',
  'db.password=«first\\\n  second»\npool=12',
  '[db]\nuser = app\npwd = «s3#cret»\npool = 12',
  'cache:\n  host: a\n  password: «two words»\n  pool: 12',
  'password: «|\n  first\n\n  second»\npool: 12',
  '- token: «>-\n    first»\n  pool: 12',
  'password:\n  «s3cret»\npool: 12',
  'tokens:\n- «first»\n- «second»\npool: 12',
  'passwords:\n  admin: «first»\n  file: a.txt\npool: 12',
  "password: '«it''s»'\npool: 12",
  'db: {password: «s3cret», pool: 12}',
  'env:\n- name: DB_PASSWORD\n  value: «two words»\n- name: POOL\n  value: 12',
  'args:\n- --password\n- «s3cret»\n- --pool=12',
  '{"password": "«s3\\"cret»", "pool": 12}',
  '{"pin_secret":«1234»,"pool":12}',
  '{\n  "secret": «1234»,\n  "pool": 12\n}',
  '{"tokens":«["a","b]"]»,"pool":12}',
  '{"auths":{"registry":{"auth":"«YTpi»"}}}',
  '[{"name":"API_TOKEN","value":"«s3cret»"},{"name":"POOL","value":"12"}]',
  '["--password","«s3cret»","--pool","12"]',
  '{"url":"db?password=«s3cret»","pool":12}',
  quote({ a: quote({ password: '«s3"cret\\»', pool: 12 }) }),
  quote(quote(quote({ clientSecret: '«s3cret»', pool: 12 }))),
  quote({ file: 'a=1\npassword=«two words»\npool=12', size: 1 }),
  quote({ file: 'password: «|\n  first\n  second»\npool: 12', size: 1 }),
  'password = """«first\nsecond»"""\npool = 12',
  "api_key = '«s3cret»'\npool = 12",
  '<db><password>«s3cret»</password><pool>12</pool></db>',
  '<password><![CDATA[«a<b»]]></password>',
  '<db password="«s3cret»" pool="12"/>',
  '<property name="db.password" value="«s3cret»"/>',
  '<entry key="password">«s3cret»</entry>',
  '<name>db.password</name>\n<value>«s3cret»</value>',
  'export REDISPASS="«two words»"; run',
  'ENV DB_PASSWORD «s3cret»\nENV POOL 12',
  'password=«{noop}two words»\npool=12',
  'MYSQL_PW=«s3cret» POOL=12 run',
  'java -Ddb.password=«s3cret» -Xmx1g',
  'redis-server --requirepass «s3cret» --port 6379',
  "run --password '«two words»' --port 1",
  'run --api-key \\\n  «s3cret» --port 1',
  'mysql -u app -p«s3cret» shop',
  'redis-cli -h cache -a «s3cret» ping',
  'curl -u app:«s3cret» https://example.com',
  'requirepass «s3cret»\nport 6379',
  'machine example.com login app password «s3cret»',
  "CREATE USER app WITH PASSWORD '«s3cret»';",
  "define('DB_PASSWORD', '«s3cret»');",
  'Authorization: Bearer «s3cret»\nAccept: */*',
  'curl -H "Authorization: Basic «YTpi»" example.com',
  'curl -H "X-Api-Key: «s3cret»" example.com',
  'proxy_set_header Authorization "Bearer «s3cret-value-1»";',
  'Server=db;Password=«s3cret»;Pool=12',
  'postgres://app:«s3@cret»@db:5432/shop',
  'redis://:«s3/cret»@cache',
  'app:«s3cret»@tcp(db:3306)/shop',
  'jdbc:postgresql://db/shop?password=«s3cret»&pool=12',
  'https://example.com/map?key=«s3cret»&zoom=1',
  `before\n«${pem(`RSA ${PRIVATE}`, 'MIIE')}»\nafter`,
  `«${pem(`ENCRYPTED ${PRIVATE}`, 'MIIE').slice(0, -20)}»`,
  `a «${base64(pem(PRIVATE, 'MIIE'))}» b`,
  `a «${['ghp', 'a1'.repeat(18)].join('_')}» b # secretlint-disable-line`,
  `a «${['glpat', 'a1'.repeat(10)].join('-')}» b`,
  `a «${['xoxb', '1234567890', 'a1'.repeat(12)].join('-')}» b`,
  `a «${['sk', 'live', 'a1'.repeat(12)].join('_')}» b`,
  `a «${['AK', 'IA', 'A1'.repeat(8)].join('')}» b`,
  `a «${['{"alg":"none"}', '{"sub":"app1"}'].map(part => Buffer.from(part).toString('base64url')).join('.')}.c2ln» b`,
];

it.each(SAMPLES)('hides only the credential in %j', sample => {
  const shown = sample.replace(/«[^]*?»/g, '(hidden)');
  expect(hideInText(sample.replace(/[«»]/g, ''))).toBe(shown);
  expect(hideInText(shown)).toBe(shown);
});

it.each([
  'password=$(DB_PASSWORD)\ntoken=${TOKEN}\nsecret: {{ .Values.secret }}',
  'password=\npool=12',
  'tokenTTL: 60\nsecretName: db\npassword_file=/a/b\nuse_token=true',
  'passwordSecretRef:\n  name: db\n  key: password',
  'secret:\n  secretName: db\nauth:\n  user: app',
  'run --password-file a.txt --no-password shop --token --verbose',
  'image: acme/token:1.0\nproxy_pass http://web;',
  'http://web:8080/users/a@example.com ssh://git@example.com/a',
  'secret "db" not found',
  'Token expired',
  'Basic authentication failed',
  'mysql -P3306 --port 1',
  pem('CERTIFICATE', 'MIIE'),
])('leaves %j readable', text => {
  expect(hideInText(text)).toBe(text);
});

it('changes nothing the second time', () => {
  const piece = fc.constantFrom(
    ...'password token auth --pass name value a B1 Bearer ://'.split(' '),
    ...' =:"\'\\\n,;&{}[]<>/@|-#',
    ': ',
    '\n  ',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 14, size: 'max' }), pieces => {
      const once = hideInText(pieces.join(''));
      expect(hideInText(once)).toBe(once);
    }),
    { numRuns: 20_000, seed: 1339303594 },
  );
});

it.each([
  ...['a', 'a.', ' ', '\\', '"', '\n', 'pass', 'password ', 'password='],
  ...['password="', "password='a'a", 'password:\n ', 'auth:\n a: b\n'],
  ...['token: [', 'token={"', '<password>', '<token><![CDATA[', '--token '],
  ...['://a:', '://a:b/', 'a:', 'eyJ', 'eyJaaaaaaaa.', 'xoxb-', 'SG.a'],
  ...[
    'value: ',
    'value:"',
    'mysql ',
    'curl -u ',
    'Bearer ',
    `-----BEGIN ${PRIVATE}-----`,
  ],
])('reads a megabyte of %j in linear time', piece => {
  const before = process.cpuUsage();
  for (const start of ['', 'password'])
    hideInText(start + piece.repeat(2 ** 20 / piece.length));
  // Quadratic time would take minutes.
  expect(process.cpuUsage(before).user).toBeLessThan(8_000_000);
});
