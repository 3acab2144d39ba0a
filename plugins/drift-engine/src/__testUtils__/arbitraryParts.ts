import fc from 'fast-check';

/*
 * Each arbitrary gives a manifest and hand edits that are valid for it. An edit is a JSON patch
 * with the one finding that it must cause, worked out without the engine.
 */
const edit = (op, path, value, field, type) => ({
  patch: [{ op, path, value }],
  finding: { field, type },
});
export const set = (path, value, field, declared) =>
  edit('add', path, value, field, declared === undefined ? 'added' : 'changed');
export const remove = (path, field) =>
  edit('remove', path, undefined, field, 'removed');

export const some = fields => fc.record(fields, { requiredKeys: [] });
export const oneOf = (...values) => fc.constantFrom(...values);
export const text = fc.oneof(
  oneOf('', 'no', '0644', '1e3', 'a\nb\n', '<&>'),
  fc.string({ unit: 'grapheme', maxLength: 8 }),
);
const keys = fc.subarray(['a', 'b-c', 'D_E', 'constructor'], { minLength: 1 });
export const dictionary = value =>
  keys.chain(names =>
    fc.record(Object.fromEntries(names.map(name => [name, value]))),
  );

export function object(apiVersion, kind, body, edits) {
  const metadata = { name: 'web', labels: { app: 'web' } };
  const addLabel = set(
    '/metadata/labels/example.com~1by',
    'hand',
    'metadata.labels["example.com/by"]',
    undefined,
  );
  return {
    manifest: { apiVersion, kind, metadata, ...body },
    edits: [...edits, addLabel],
  };
}
