import { redactorOf } from './redactor';

const TEXT = `it's <p4ss>"wörd\\canary`;
const redact = redactorOf([TEXT]);
const base64 = text => Buffer.from(text).toString('base64');

it.each([
  ['as it is', TEXT],
  ['in JSON', JSON.stringify(TEXT)],
  ['in JSON inside JSON', JSON.stringify(JSON.stringify({ a: TEXT }))],
  ["in Go's JSON", String.raw`it's \u003cp4ss\u003e\"wörd\\canary`],
  ['in quoted YAML', `'${TEXT.replace("'", "''")}'`],
  ['in a URL', encodeURIComponent(TEXT)],
  ...['', 'a', 'ab'].map(start => [
    `in base64 after "${start}"`,
    base64(`${start}${TEXT}\n`),
  ]),
])('finds the text %s', (_, copy) => {
  const { live } = redact({ live: `before ${copy} after` });
  expect(live).toMatch(/^before .{0,12}\(redacted\).{0,8} after$/);
  expect(redact({ live })).toEqual({ live });
});

it('leaves the writer and the object, and marks a finding whose value or field has changed', () => {
  const kept = { manager: 'canary', resource: { name: 'canary' } };
  const leaked = text => ({
    path: ['data', { name: text }],
    field: `data[name=${text}]`,
    live: { [text]: [1, text] },
  });
  expect(redactorOf(['canary'])({ ...kept, ...leaked('canary') })).toEqual({
    ...kept,
    ...leaked('(redacted)'),
    masked: true,
  });
});

it('does not find a text in its own replacement', () => {
  expect(redactorOf(['dact'])({ reason: '(redacted) dact' })).toEqual({
    reason: '(redacted) (redacted)',
  });
});
