import { gzipSync } from 'node:zlib';
import { readRevisions } from './releases';

const MANIFEST = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\n';

function read(record) {
  const packed = gzipSync(JSON.stringify({ version: 1, ...record }));
  const secret = {
    type: 'helm.sh/release.v1',
    metadata: { labels: { name: 'web', version: '1' } },
    data: { release: btoa(packed.toString('base64')) },
  };
  return [...readRevisions('web', [secret])];
}

it('reads the objects of a release', () => {
  expect(read({ manifest: `---\n# Source: a\n${MANIFEST}` })).toMatchObject([
    { number: 1, objects: [{ metadata: { name: 'web' } }] },
  ]);
});

it.each([
  ['values', { manifest: MANIFEST, config: { a: Array(600_000).fill(1) } }],
  [
    'lines',
    { manifest: `${MANIFEST}a:\n${'- 1\n'.repeat(300_000)}---\n`.repeat(2) },
  ],
  ['bytes', { manifest: MANIFEST, notes: 'a'.repeat(2 ** 25) }],
])('passes over a record that unpacks to too many %s', (_, record) => {
  expect(read(record)).toHaveLength(0);
});
