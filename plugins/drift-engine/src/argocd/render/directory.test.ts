import { temporaryFolder } from 'drift-testbed';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readDirectory } from './directory';

const checkout = temporaryFolder();
const tree = { id: 'tree', withFiles: read => read(checkout) };

beforeAll(() => {
  for (const folder of ['app/own', 'app/vendor'])
    mkdirSync(join(checkout, folder), { recursive: true });
  writeFileSync(join(checkout, 'app/own/a.yaml'), '');
});

afterAll(() => rmSync(checkout, { recursive: true }));

it('names a submodule that it would have to read', async () => {
  for (const [path, options] of [
    ['app', { recurse: true }],
    ['app/vendor', {}],
  ])
    await expect(readDirectory(tree, path, options)).rejects.toThrow(
      'the Git submodule app/vendor',
    );
});

it('passes over a submodule that Argo CD does not read', async () => {
  for (const options of [{}, { recurse: true, exclude: 'vendor/*' }])
    expect((await readDirectory(tree, 'app', options)).objects).toEqual([]);
});
