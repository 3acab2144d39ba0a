import { highlight } from './highlight';

it.each([
  ['web:1.0 ok\n', 'web:hotfix ok\n', ['web:', '1.0', ' ok']],
  ['"a  "', '"a"', ['"a', '··', '"']],
  ['\tkey\n', '  key\n', ['', '→', 'key']],
  ['end\n', 'end', ['end', '↵', '']],
  ['end\r\n', 'end\n', ['end', '␍', '']],
  ['a\u00a0b', 'a b', ['a', '\\u{a0}', 'b']],
  ['a\u202eb\n', undefined, ['a\\u{202e}b', '', '']],
])('marks %j against %j', (line, other, [before, difference, after]) => {
  expect(highlight(line, other)).toEqual({ before, difference, after });
});

it('keeps the difference in view in a very long line', () => {
  const padding = 'x '.repeat(20_000);
  const { before, difference, after } = highlight(
    `${padding}new ${padding}`,
    `${padding}old ${padding}`,
  );
  expect(difference).toBe('new');
  expect(before.length + after.length).toBeLessThan(500);
});
