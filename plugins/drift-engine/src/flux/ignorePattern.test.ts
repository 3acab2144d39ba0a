import { compileIgnorePattern } from './ignorePattern';

it.each([
  ['*.md', 'docs/a.md', true],
  ['*.md', 'docs/amd', false],
  ['/*', 'deploy/a.yaml', true],
  ['/deploy', 'deploy/a.yaml', true],
  ['/deploy', 'x/deploy/a.yaml', false],
  ['docs/', 'x/docs/a', true],
  ['docs/', 'x/docs', false],
  ['a/*.yaml', 'a/b/c.yaml', false],
  ['a/**/c.yaml', 'a/c.yaml', true],
  ['**/b', 'a/b/c', true],
  ['a/**', 'a/b/c', true],
  ['[!a]?.txt  ', 'bc.txt', true],
  ['\\#a', '#a', true],
  [`${'*a'.repeat(12)}*b`, 'a'.repeat(60), false],
])('matches %s against %s: %s', (pattern, file, expected) =>
  expect(compileIgnorePattern(pattern)(file)).toBe(expected),
);
