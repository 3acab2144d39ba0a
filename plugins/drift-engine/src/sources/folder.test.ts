import { temporaryFolder } from 'drift-testbed';
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readManifests } from './folder';
import { LIMITS } from './limits';

const configMap = name =>
  JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } });

let checkout;
beforeEach(() => {
  checkout = temporaryFolder();
});
afterEach(() => {
  rmSync(checkout, { recursive: true });
  jest.restoreAllMocks();
});

function read(files, path = '.') {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(checkout, name)), { recursive: true });
    writeFileSync(join(checkout, name), content);
  }
  return readManifests(path, { checkout });
}

it('reads every spelling of a manifest file, recursively', async () => {
  const names = ['a.yaml', 'b.yml', 'c.YAML', 'd.json', 'my café/é è.yaml'];
  const { objects } = await read(
    Object.fromEntries(names.map((name, n) => [name, configMap(`c${n}`)])),
  );
  expect(objects.map(({ origin }) => origin)).toEqual(
    names.map(name => `${name}:1`),
  );
});

it('skips and lists the files that are no manifests', async () => {
  const others = {
    '.hidden.yaml': configMap('hidden'),
    'README.md': '# Web',
    'catalog-info.yaml':
      'apiVersion: backstage.io/v1alpha1\nkind: Component\nmetadata: {name: web}',
    'empty.yaml': '',
    'stack.yaml': 'bucket: !Ref Name',
    'values.yaml': 'kind: Deployment\nreplicas: 2',
  };
  const { objects, skippedFiles } = await read({
    ...others,
    'web.yaml': configMap('web'),
  });
  expect(objects).toHaveLength(1);
  expect(skippedFiles.map(({ file }) => file)).toEqual(Object.keys(others));
});

it('does not skip a broken manifest', async () => {
  await expect(
    read({
      'a.yaml': configMap('a'),
      'b.yaml': 'kind: Service\nspec:\n\tports: []',
    }),
  ).rejects.toThrow('b.yaml:3: YAML cannot be indented with tabs');
});

it('reads a named file whatever its extension', async () => {
  expect(
    (await read({ 'out.txt': configMap('a') }, 'out.txt')).objects,
  ).toHaveLength(1);
});

it('refuses a source without objects', async () => {
  await expect(read({ 'values.yaml': 'a: 1' })).rejects.toThrow(
    '. holds no Kubernetes objects (skipped: values.yaml)',
  );
  await expect(read({}, 'absent')).rejects.toThrow('absent does not exist');
});

it.each([
  ['Chart.yaml', 'a Helm chart'],
  ['kustomization.yaml', 'a Kustomization'],
])('refuses a folder with %s', async (file, what) => {
  await expect(read({ [`app/${file}`]: '' })).rejects.toThrow(`app is ${what}`);
});

it('reads a linked file once, and survives a loop of links', async () => {
  symlinkSync('a.yaml', join(checkout, 'b.yaml'));
  symlinkSync('.', join(checkout, 'loop'));
  const { objects, skippedFiles } = await read({ 'a.yaml': configMap('a') });
  expect(objects).toHaveLength(1);
  expect(skippedFiles.map(({ file }) => file)).toEqual(['b.yaml', 'loop']);
});

it('follows no link out of the checkout', async () => {
  await read({ 'outside.yaml': configMap('a'), 'inner/README.md': '' });
  symlinkSync('../outside.yaml', join(checkout, 'inner/link.yaml'));
  await expect(
    readManifests('.', { checkout: join(checkout, 'inner') }),
  ).rejects.toThrow('link.yaml leads out of the repository');
});

it.each([
  ['files', 2, 'limit of 2 files'],
  ['sourceBytes', 2 ** 20, 'limit of 1 MiB'],
])('refuses a source beyond the limit on %s', async (limit, value, message) => {
  jest.replaceProperty(LIMITS, limit, value);
  const content = `#${'x'.repeat(400_000)}`;
  await expect(
    read({ 'a.yaml': content, 'b.yaml': content, 'c.yaml': content }),
  ).rejects.toThrow(message);
});

it.each([
  ['sourceMarks', 'a: 1\n'.repeat(40), 'lines, commas and brackets'],
  ['documents', '---\n'.repeat(39), 'documents'],
  [
    'sourceValues',
    'a: &a { b: 1, c: 2, d: 3 }\nb: [*a, *a, *a, *a, *a]',
    'keys and values, with aliases expanded',
  ],
  [
    'objects',
    JSON.stringify({
      apiVersion: 'v1',
      kind: 'ConfigMapList',
      items: Array(40).fill({ metadata: { name: 'a' } }),
    }),
    'objects',
  ],
])('adds up the %s of all files', async (limit, content, unit) => {
  jest.replaceProperty(LIMITS, limit, 100);
  await expect(
    read({ 'a.yaml': content, 'b.yaml': content, 'c.yaml': content }),
  ).rejects.toThrow(`c.yaml: exceeds the limit of 100 ${unit} in one source`);
});
