import { compareFreeForm } from '../__testUtils__/compareFreeForm';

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
