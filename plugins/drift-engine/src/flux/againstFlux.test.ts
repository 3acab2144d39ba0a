import fc from 'fast-check';
import { run, temporaryFolder } from 'drift-testbed';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { declare } from '../__testUtils__/TestCluster';
import { put } from '../edit/operations';
import { FluxCluster } from './FluxCluster';
import { loadKustomization } from './loadKustomization';

jest.setTimeout(300_000);

const folder = temporaryFolder();
afterAll(() => rmSync(folder, { recursive: true }));

const maybe = arbitrary => fc.option(arbitrary, { nil: undefined, freq: 2 });
const oneOf = (...values) => maybe(fc.constantFrom(...values));
const digest = letter => `sha256:${letter.repeat(64)}`;

const images = mark =>
  fc.uniqueArray(
    fc.record({
      name: fc.constantFrom('app', 'proxy'),
      newName: oneOf(`mirror/${mark}`),
      newTag: oneOf(`${mark}1`),
      digest: oneOf(digest(mark)),
    }),
    { selector: ({ name }) => name },
  );
const overlay = mark => ({
  namePrefix: oneOf(`${mark}-`),
  nameSuffix: oneOf(`-${mark}`),
  images: images(mark),
  patches: oneOf([
    {
      target: { kind: 'ConfigMap' },
      patch: `- {op: add, path: /data/by, value: ${mark}}`,
    },
  ]),
});
const EXPRESSIONS = [
  ...[
    '${word}',
    '${number}',
    '${unset:=fallback}',
    '${unset:-fallback}',
    '${empty:=fallback}',
  ],
  ...[
    '${word:1:3}',
    '${word/o/0}',
    '${word//o/0}',
    '${word^^}',
    '$${word}',
    '$word',
  ],
];

const scenes = fc.record({
  written: maybe(fc.record({ ...overlay('a'), namespace: oneOf('written') })),
  spec: fc.record({
    ...overlay('b'),
    targetNamespace: oneOf('target'),
    components: oneOf(['../extra']),
    postBuild: oneOf({
      substitute: { word: 'foobar', number: '42', empty: '' },
    }),
  }),
  expressions: fc.subarray(EXPRESSIONS),
});

const configMap = (name, data) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name },
  data,
});

function filesOf({ written, expressions }) {
  const containers = [
    { name: 'app', image: 'app:0' },
    { name: 'proxy', image: `proxy:0@${digest('c')}` },
  ];
  return {
    'app/pod.yaml': {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: 'web' },
      spec: { containers },
    },
    'app/nested/settings.yaml': configMap('settings', {
      plain: 'text',
      ...Object.fromEntries(
        expressions.map((text, index) => [`key${index}`, `is ${text}`]),
      ),
    }),
    'extra/extra.yaml': configMap('extra', { plain: 'text' }),
    'extra/kustomization.yaml': {
      apiVersion: 'kustomize.config.k8s.io/v1alpha1',
      kind: 'Component',
      resources: ['extra.yaml'],
    },
    ...(written && {
      'app/kustomization.yaml': {
        ...written,
        resources: ['pod.yaml', 'nested/settings.yaml'],
      },
    }),
  };
}

async function buildByDrift(object, root) {
  const source = {
    kind: 'GitRepository',
    metadata: { name: 'git' },
    spec: { url: 'https://example.com/git' },
  };
  const cluster = new FluxCluster(
    { listObjects: async () => [source] },
    'test',
  );
  const openRepository = async () => ({
    id: root,
    commit: 'head',
    withFiles: read => read(root),
  });
  const { desired } = await loadKustomization(object, cluster, {
    openRepository,
    memo: (_key, render) => render({ openRepository }),
  });
  return desired.objects.map(({ manifest }) => manifest);
}

async function buildByFlux(object, root) {
  const file = join(root, 'flux.json');
  writeFileSync(file, JSON.stringify(object));
  const args = [
    'build',
    'kustomization',
    'web',
    '--dry-run',
    '--path=app',
    `--kustomization-file=${file}`,
  ];
  // Its only labels are those by which Flux knows its objects.
  return declare(
    await run('flux', args, {
      cwd: root,
      env: { KUBECONFIG: join(root, 'none') },
    }),
  ).map(({ manifest }) => put(manifest, ['metadata', 'labels'], undefined));
}

const byName = (a, b) => a.metadata.name.localeCompare(b.metadata.name);

it('builds a Kustomization as the real flux does', async () => {
  let count = 0;
  await fc.assert(
    fc.asyncProperty(scenes, async scene => {
      const root = join(folder, String(count++));
      for (const [name, content] of Object.entries(filesOf(scene))) {
        mkdirSync(dirname(join(root, name)), { recursive: true });
        writeFileSync(join(root, name), JSON.stringify(content));
      }
      const object = JSON.parse(
        JSON.stringify({
          apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
          kind: 'Kustomization',
          metadata: { name: 'web', namespace: 'flux-system' },
          spec: {
            ...scene.spec,
            path: './app',
            sourceRef: { kind: 'GitRepository', name: 'git' },
          },
          status: { lastAppliedRevision: 'main@sha1:0' },
        }),
      );
      const ours = await buildByDrift(object, root);
      expect(ours.sort(byName)).toEqual(
        (await buildByFlux(object, root)).sort(byName),
      );
    }),
    {
      seed: Number(process.env.DRIFT_TEST_SEED ?? 1),
      numRuns: Number(process.env.DRIFT_TEST_RUNS ?? 25),
      endOnFailure: true,
    },
  );
});
