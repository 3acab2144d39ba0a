import { compileJqPath } from './jqPath';

const object = {
  labels: { 'a/b': 'x', c: 'y' },
  items: [
    { name: 'one', port: 1 },
    { name: 'two', port: 2, on: true },
    { name: 'twelve' },
  ],
};

it.each([
  ['.labels."a/b"', ['labels a/b']],
  ['.labels["a/b"], .labels.["c"]', ['labels a/b', 'labels c']],
  ['.items[]?.port', ['items 0 port', 'items 1 port']],
  ['.items[-1]', ['items 2']],
  ['.absent[].name', []],
  ['.items[] | select(.name == "two") | .port', ['items 1 port']],
  [
    '.items[] | select(.name != "two" and .port == null).name',
    ['items 2 name'],
  ],
  ['.items[] | select(.port == 1 or .on)', ['items 0', 'items 1']],
  ['.items[] | select(.name | startswith("tw") | not)', ['items 0']],
  [
    '.items[] | select(has("on")) | (.name, .port)',
    ['items 1 name', 'items 1 port'],
  ],
])('evaluates %s', (expression, expected) => {
  expect(compileJqPath(expression)(object).map(path => path.join(' '))).toEqual(
    expected,
  );
});

it.each([
  '',
  '..',
  '.a[1:]',
  '.a | keys',
  '.a // .b',
  'select(.a > 1)',
  'select(.a | test("x"))',
  '.a[',
  '."\\(.a)"',
])('refuses "%s"', expression => {
  expect(() => compileJqPath(expression)).toThrow(
    'jqPathExpressions is not supported',
  );
});
