import { createMockDirectory } from '@backstage/backend-test-utils';
import { readDirectory } from './directory';

const checkout = createMockDirectory({
  content: { app: { own: { 'a.yaml': '' }, vendor: {} } },
});
const tree = { id: 'tree', withFiles: read => read(checkout.path) };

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
