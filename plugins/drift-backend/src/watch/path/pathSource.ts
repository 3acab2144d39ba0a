import type { ScmIntegrationRegistry } from '@backstage/integration';
import {
  type DesiredState,
  type RenderHost,
  ClusterError,
  detectSourceType,
  madeBy,
  parseYamlMap,
  readManifests,
  readTreeFile,
  releaseSecretPrefix,
  renderHelm,
  renderKustomize,
  SourceError,
  withReleaseHistory,
} from 'backstage-plugin-drift-engine';
import type {
  DriftSource,
  LoadContext,
  SourceTarget,
} from 'backstage-plugin-drift-node';
import { TARGET_ANNOTATIONS } from './annotations';
import { type PathSpec, resolveTargets } from './resolveTargets';

/** Manifests, a Kustomization or a chart, at a path that the entity's annotations name. */
export function createPathSource(
  integrations: ScmIntegrationRegistry,
): DriftSource<PathSpec> {
  return {
    type: 'path',
    annotations: TARGET_ANNOTATIONS,
    findTargets: async (entity, { allClusterNames: clusterNames }) => ({
      targets: resolveTargets(entity, { integrations, clusterNames }),
    }),
    async load(target, context) {
      const { repository, ref } = target.spec;
      const opened = await context.openRepository(repository, ref);
      const loaded = await render(target, context);
      return { ...loaded, revision: opened.commit, revisionUrl: opened.url };
    },
  };
}

const treeOf = ({ repository, ref }: PathSpec, host: RenderHost) =>
  host.openRepository(repository, ref);

async function render(
  target: SourceTarget<PathSpec>,
  context: LoadContext,
): Promise<{ sourceType: string; desired: DesiredState }> {
  const { path, chart, values, release } = target.spec;
  const sourceType = chart
    ? 'helm'
    : await context.memo('type', async host =>
        detectSourceType(await treeOf(target.spec, host), path),
      );
  if (sourceType === 'helm')
    return { sourceType, desired: await loadChart(target, context) };
  if (values.length || release)
    throw new SourceError(
      `${path} is not a Helm chart, so it takes no values and no release`,
    );
  const desired = await context.memo('objects', async host => {
    const tree = await treeOf(target.spec, host);
    return madeBy(
      { tool: sourceType, tree, path },
      await (sourceType === 'kustomize'
        ? renderKustomize({ tree, path, helm: {} }, host)
        : tree.withFiles(checkout => readManifests(path, { checkout }), path)),
    );
  });
  return { sourceType, desired };
}

async function loadChart(
  { cluster, namespace, spec }: SourceTarget<PathSpec>,
  context: LoadContext,
): Promise<DesiredState> {
  const releaseName = spec.release ?? spec.defaultRelease;
  const rendered = await context.memo('chart', async host => {
    const tree = await treeOf(spec, host);
    const values = [];
    for (const file of spec.values) {
      const text = await readTreeFile(tree, file);
      if (text === undefined) throw new SourceError(`${file} does not exist`);
      values.push(parseYamlMap(text, file));
    }
    const state = await renderHelm(
      {
        chart: spec.chart ?? { tree, path: spec.path },
        releaseName,
        namespace,
        values,
      },
      host,
    );
    const files =
      spec.chart || values.length ? spec.values : [`${spec.path}/values.yaml`];
    return madeBy(
      { tool: 'helm', values: files.map(path => ({ tree, path })) },
      state,
    );
  });
  const records = await context
    .listObjects({
      cluster,
      namespace,
      apiVersion: 'v1',
      kind: 'Secret',
      namePrefix: releaseSecretPrefix(releaseName),
    })
    .catch(error => {
      // Without Secrets, findings go without their release.
      if (error instanceof ClusterError && error.status === 403) return [];
      throw error;
    });
  return withReleaseHistory(
    { ...rendered, release: `${namespace}/${releaseName}` },
    releaseName,
    records ?? [],
  );
}
