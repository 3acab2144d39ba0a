import { run } from 'drift-testbed';
import { canonicalText, parseJson } from '../model/json';
import { parseDocuments } from './parseDocuments';

const VALUES = [
  ...[
    '0644',
    '0o644',
    '089',
    '0x1F',
    '-0x1F',
    '0b101',
    '1_000',
    '1__0',
    '_1',
    '+12',
  ],
  ...[
    '1e3',
    '1.0',
    '.5',
    '._5',
    '1.',
    '1e21',
    '1.2.3',
    '9223372036854775807',
    '9007199254740993',
  ],
  ...['12:30', '190:20:30.15', '2024-01-01', '2001-12-14t21:59:43.10-05:00'],
  '[y, n, Yes, NO, on, Off, oN, tRue, ~, Null, nULL]',
  ...['!!str 12', '!!int "12"', '!!float 1', '!!binary aGVsbG8=', '=', '<<'],
  ...[
    String.raw`"\e\x41\u00e9"`,
    "'it''s'",
    '"b"#comment',
    '[a:b, http://x/y, c: d]',
    '{b:1}',
  ],
  '{on: 1, n: 2, 1.0: 3, 010: 4, 0x10: 5, 1.5: 6}',
  '{a: 1, a: 2}',
  '{__proto__: 1, constructor: 2}',
  '{b: &b {p: 1, q: 2}, c: {<<: *b, q: 3}}',
  '{b: &b {p: 1, q: 2}, c: {q: 3, <<: *b}}',
  '{b: &b {p: 1}, c: &c {p: 2, r: 2}, d: {<<: [*b, *c]}}',
  '{b: &b {p: 1}, c: &c {p: 2, r: 2}, d: {<<: *b, <<: *c}}',
  '[\nb,\nc\n]',
  '\n  - args: [\n      c,\n    ]\n    env: {\n\tc: 1\n    }',
  '\n  b: "one\ntwo\n\n  three"',
  '|+\n  x\n\nb: >-\n  x\n  y\n\n  z',
  '|\n  x\n  \ty\n  ---\n  z',
];

it.each(VALUES)('reads %j as kubectl does', async value => {
  const text = `apiVersion: example.com/v1\nkind: Sample\nmetadata: {name: a}\nvalue: ${value}\n`;
  const printed = await run(
    'kubectl',
    ['patch', '--local', '-f', '-', '--type=merge', '-p', '{}', '-o', 'json'],
    { input: text, env: { KUBECONFIG: '/dev/null', KUBERC: 'off' } },
  );
  expect(canonicalText(parseDocuments(text, 'a.yaml')[0].value)).toBe(
    canonicalText(parseJson(printed)),
  );
});
