import { compileGlob } from './glob';

it.each([
  ['*.yaml', 'a/b.yaml', true],
  ['*.yaml', 'a-yaml', false],
  ['{a,b}.y?ml', 'b.yaml', true],
  ['[!a]\\*', 'b*', true],
  ['', '', true],
  [`${'*a'.repeat(12)}*b`, 'a'.repeat(60), false],
])('matches %s against %s: %s', (pattern, name, expected) =>
  expect(compileGlob(pattern).test(name)).toBe(expected),
);

it('refuses a broken or huge glob', () => {
  expect(() => compileGlob('{a')).toThrow('not a valid glob');
  expect(() => compileGlob('['.repeat(100_000))).toThrow('longer than');
});
