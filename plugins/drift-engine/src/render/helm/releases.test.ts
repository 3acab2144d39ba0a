import v8 from 'node:v8';
import { gzipSync } from 'node:zlib';
import { readRevisions } from './releases';

const MANIFEST = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\n';

function secretOf(version, record) {
  const packed = gzipSync(
    JSON.stringify({ version, manifest: MANIFEST, ...record }),
  );
  return {
    type: 'helm.sh/release.v1',
    metadata: { labels: { name: 'web', version: `${version}` } },
    data: { release: btoa(packed.toString('base64')) },
  };
}

const numbersBeside = newest =>
  [...readRevisions('web', [secretOf(1, {}), secretOf(2, newest)])].map(
    ({ number }) => number,
  );

it('reads a release whose values have many commas', () => {
  const table = `---\n${MANIFEST}data: {csv: "${'1,'.repeat(300_000)}"}\n`;
  expect(numbersBeside({ manifest: table.repeat(2) })).toEqual([2, 1]);
});

it.each([
  ['values', { config: { a: Array(2_100_000).fill(1) } }],
  ['lines', { manifest: `${MANIFEST}a:\n${'- 1\n'.repeat(600_000)}` }],
  ['bytes', { notes: 'a'.repeat(2 ** 25) }],
])('takes no older record for one that unpacks to too many %s', (_, record) => {
  expect(numbersBeside(record)).toEqual([]);
});

it('reads a record once the heap has room for it', () => {
  const secrets = [secretOf(1, { config: { a: Array(30_000).fill(1) } })];
  const read = () => [...readRevisions('web', secrets)];
  const heap = jest.spyOn(v8, 'getHeapStatistics');
  heap.mockReturnValue({ heap_size_limit: 1e9, used_heap_size: 7e8 });
  try {
    expect(read).toThrow('too large for the memory that is left');
  } finally {
    heap.mockRestore();
  }
  expect(read()).toHaveLength(1);
});
