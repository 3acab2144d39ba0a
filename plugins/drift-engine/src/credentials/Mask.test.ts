import { compareFreeForm } from '../__testUtils__/compareFreeForm';
import { Mask } from './Mask';

const [OLD, NEW] = ['sample-old-value', 'sample-new-value'];
const base64 = text => Buffer.from(text).toString('base64');
const LEAK = new RegExp([OLD, NEW, base64(OLD), base64(NEW)].join('|'));
const mask = path => ({ settings: { mask: [{ path }] } });
const SECRET = { kind: 'Secret' };

const PLACES = {
  'Secret data': [value => ({ data: { a: base64(value) } }), SECRET],
  'Secret stringData': [value => ({ stringData: { a: value } }), SECRET],
  'a misspelt Secret field': [value => ({ stringdata: { a: value } }), SECRET],
  'a Secret annotation': [
    value => ({ metadata: { annotations: { copy: value } } }),
    SECRET,
  ],
  'a Secret inside another object': [
    value => ({ templates: [{ kind: 'Secret', data: { a: base64(value) } }] }),
  ],
  'a manifest in an annotation': [
    value => ({
      metadata: { annotations: { copy: `{"apiVersion":"v1","a":"${value}"}` } },
    }),
  ],
  'a password variable': [value => ({ env: [{ name: 'DB_PASSWORD', value }] })],
  'an API key variable': [
    value => ({ env: [{ name: 'stripe.apiKey', value }] }),
  ],
  'a ConfigMap key': [value => ({ data: { DB_PASSWORD: value } })],
  'a field of a custom resource': [value => ({ db: { adminPassword: value } })],
  'a field below one': [value => ({ credentials: { admin: [value] } })],
  'a header': [value => ({ headers: [{ key: 'X-Api-Key', value }] })],
  'a file': [value => ({ data: { 'app.ini': `pool=12\npw=${value}` } })],
  'a binary file': [
    value => ({ binaryData: { a: base64(`password=${value}`) } }),
  ],
  'an argument after its flag': [value => ({ args: ['--password', value] })],
  'a Secret inside a text': [
    value => ({ patch: `kind: Secret\ndata:\n  a: ${base64(value)}` }),
  ],
  'a URL with a password': [
    value => ({ url: `postgres://app:${value}@db/shop` }),
  ],
  'a configured path': [value => ({ auth: { pin: value } }), mask('auth.pin')],
  'a configured parent': [value => ({ auth: { pin: value } }), mask('auth')],
  'a configured, quoted key': [
    value => ({ auth: { pin: value } }),
    mask("auth['pin']"),
  ],
  'a configured item, by name': [
    value => ({ params: [{ name: 'pin', text: value }] }),
    mask('params[name=pin].text'),
  ],
  'a configured item, by wildcard': [
    value => ({ params: [{ text: value }] }),
    mask('params[*].text'),
  ],
};

describe.each(Object.entries(PLACES))('%s', (_, [body, options]) => {
  it.each([
    ['changed', body(OLD), body(NEW)],
    ['added', {}, body(NEW)],
    ['removed', body(OLD), {}],
  ])('is reported without its value when %s', (_type, desired, live) => {
    const comparison = compareFreeForm(desired, live, options);
    expect(comparison.findings).toEqual([
      expect.objectContaining({ masked: true }),
    ]);
    expect(JSON.stringify(comparison)).not.toMatch(LEAK);
  });
});

it('masks an ignored finding too', () => {
  const comparison = compareFreeForm(
    { stringData: { a: OLD } },
    { data: { a: base64(NEW) } },
    {
      ...SECRET,
      settings: { ignore: [{ path: 'data', reason: 'Rotated' }] },
    },
  );
  expect(comparison.ignored).toMatchObject([
    { field: 'data.a', desired: '(hidden)', live: '(hidden)' },
  ]);
});

it('shows the rest of a value that has a hidden part', () => {
  const env = [
    { name: 'TOKEN', value: NEW },
    { name: 'MODE', value: 'fast' },
  ];
  expect(compareFreeForm({}, { env }).findings[0].live).toEqual([
    { name: 'TOKEN', value: '(hidden)' },
    { name: 'MODE', value: 'fast' },
  ]);
});

it('gives a hidden value a hash that depends on the value and the key', () => {
  const hash = (value, hashKey) =>
    compareFreeForm({}, { data: { a: value } }, { ...SECRET, hashKey })
      .findings[0].liveHash;
  expect(hash(OLD, 'k')).toBe(hash(OLD, 'k'));
  expect(
    new Set([hash(OLD, 'k'), hash(NEW, 'k'), hash(OLD, 'other')]).size,
  ).toBe(3);
});

it('hides a single argument by the flag before it', () => {
  const objects = [{ args: ['--password', OLD, '--port', '80'] }];
  const pod = new Mask({ apiVersion: 'v1', kind: 'Pod' }, { objects });
  expect(pod.reveal(['args', 1], OLD).value).toBe('(hidden)');
  expect(pod.reveal(['args', 3], '80').value).toBe('80');
});

it('hides the argument after a letter that means a password to the command', () => {
  const body = (command, ...args) => ({ pod: { command: [command], args } });
  const liveOf = command =>
    compareFreeForm(body(command, '-v'), body(command, '-a', NEW)).findings[0]
      .live;
  expect(liveOf('redis-cli')).toEqual(['-a', '(hidden)']);
  expect(liveOf('ls')).toEqual(['-a', NEW]);
});

it('reports a change to only the hidden part of a file', () => {
  const file = value => ({ data: { a: `db.password=${value}\npool=12` } });
  const compare = value =>
    compareFreeForm(file(OLD), file(value), { hashKey: 'k' }).findings;
  const shown = 'db.password=(hidden)\npool=12';
  expect(compare(NEW)).toMatchObject([
    { desired: shown, live: shown, masked: true },
  ]);
  expect(compare(NEW)[0].liveHash).not.toBe(compare('third')[0].liveHash);
});

it('leaves what only refers to a credential readable', () => {
  const spec = {
    passwordSecretRef: { name: 'db', key: 'password' },
    password: { secretKeyRef: { name: 'db', key: 'password' } },
    tokenTTL: 60,
    automountServiceAccountToken: false,
    tolerations: [{ key: 'dedicated', value: 'shop' }],
    volumes: [
      { secret: { secretName: 'db', items: [{ key: 'a', path: 'b' }] } },
      { serviceAccountToken: { audience: 'vault', expirationSeconds: 600 } },
    ],
    env: [
      { name: 'DB_PASSWORD', value: '$(OTHER)' },
      { name: 'PASSWORD_FILE', value: '/a/b' },
      { name: 'GOOGLE_APPLICATION_CREDENTIALS', value: '/var/gcp/key.json' },
      { name: 'REQUIRE_TOKEN', value: 'true' },
    ],
    args: ['--token', '--verbose', '--password', '$(DB_PASSWORD)'],
  };
  const widget = new Mask({ apiVersion: 'v1', kind: 'Widget' });
  expect(widget.reveal(['spec'], spec)).toMatchObject({
    value: spec,
    masked: false,
  });
});
