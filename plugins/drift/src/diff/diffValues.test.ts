import { diffValues } from './diffValues';
import { printValue } from './printValue';

const changes = (desired, live) =>
  diffValues(desired, live)
    .rows.filter(row => row.changed)
    .map(row => [row.desired, row.live]);

it.each([
  ['a number from a string', 8080, '8080', [['8080', '"8080"']]],
  ['an empty string from nothing', '', undefined, [['""', undefined]]],
  ['null from an empty map', null, {}, [['null', '{}']]],
  ['a final line break', 'a', 'a\n', [['"a"', '"a\\n"']]],
  [
    'masked values that look alike',
    '(hidden)',
    '(hidden)',
    [['(hidden)', '(hidden)']],
  ],
  [
    'one field of a map',
    { a: 1, b: { c: 2 } },
    { a: 1, b: { c: 3 } },
    [['  c: 2', '  c: 3']],
  ],
  [
    'an inserted list item',
    ['a', 'c'],
    ['a', 'b', 'c'],
    [[undefined, '- "b"']],
  ],
  [
    'a list from a map',
    { a: [1] },
    { a: { b: 1 } },
    [
      ['a:', 'a:'],
      ['  - 1', '  b: 1'],
    ],
  ],
  ['one line of a text', 'a\nb\nc\n', 'a\nB\nc\n', [['b\n', 'B\n']]],
  [
    'one line of a nested text',
    { file: 'a\nb\n' },
    { file: 'a\nx\nb\n' },
    [[undefined, '  x\n']],
  ],
  [
    'a field of a named item that has shifted',
    [{ name: 'app', image: '1' }],
    [{ name: 'proxy' }, { name: 'app', image: '2' }],
    [
      [undefined, '-'],
      [undefined, '  name: "proxy"'],
      ['  image: "1"', '  image: "2"'],
    ],
  ],
])('tells apart %s', (_name, desired, live, expected) => {
  expect(changes(desired, live)).toEqual(expected);
});

it.each(['_t', 'constructor', '__proto__'])(
  'treats the key %s like any other',
  key => {
    const withKey = JSON.parse(`{"same": 1, "${key}": "a"}`);
    expect(changes(withKey, { same: 1 })).toEqual([[`${key}: "a"`, undefined]]);
    expect(changes({ same: 1 }, withKey)).toEqual([[undefined, `${key}: "a"`]]);
  },
);

it('shows each side whole and in order, for any two lists', () => {
  const items = [1, 'a', { name: 'x', v: 1 }, { name: 'x', v: 2 }, [1]];
  const pairs = items.flatMap(first => items.map(second => [first, second]));
  const lists = [
    [],
    ...items.map(item => [item]),
    ...pairs,
    ...pairs.map(pair => [...pair, 1]),
  ];
  for (const desired of lists) {
    for (const live of lists) {
      const { rows } = diffValues(desired, live);
      expect(rows.flatMap(row => row.desired ?? [])).toEqual(
        printValue(desired),
      );
      expect(rows.flatMap(row => row.live ?? [])).toEqual(printValue(live));
    }
  }
});

describe('huge values', () => {
  const lines = prefix =>
    Array.from({ length: 50_000 }, (_, index) => `${prefix}${index}`);

  it('finds the one inserted item', () => {
    expect(changes(lines('a'), ['new', ...lines('a')])).toEqual([
      [undefined, '- "new"'],
    ]);
  });

  it('says so when it gives up matching lines', () => {
    const diff = diffValues(lines('a').join('\n'), lines('b').join('\n'));
    expect(diff.aligned).toBe(false);
    expect(diff.rows).toHaveLength(50_000);
  });
});
