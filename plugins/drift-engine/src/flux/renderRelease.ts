import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SourceError } from '../model/errors';
import { type JsonMap, canonicalText } from '../model/json';
import { refOf, resourceKey } from '../model/manifest';
import { parseYamlMap, readTreeFile } from '../render/files';
import { digestOfFolder } from '../render/helm/chartDigest';
import { mergeValues } from '../render/helm/chartValues';
import { type HelmRequest, renderHelm } from '../render/helm/renderHelm';
import type { RenderHost, Tree } from '../render/host';
import { renderKustomize } from '../render/kustomize/renderKustomize';
import type { DeclaredObject } from '../sources/desiredState';
import { requireFewValues } from '../sources/expandedSize';
import { withTemporaryTree } from './artifact';
import type { ChartSource } from './chartSource';
import { fromRoot } from './gitRepository';
import { withCommonMetadata } from './objectMarks';
import type { HelmReleaseSpec } from './specs';

const IN_CRDS_FOLDER = /^[^/]+(\/charts\/[^/]+)*\/crds\//;

export interface Release {
  spec: HelmReleaseSpec;
  source: ChartSource;
  releaseName: string;
  namespace: string;
  /** The chart version that Flux has deployed. */
  deployedVersion?: string;
}

export interface RenderedRelease {
  objects: DeclaredObject[];
  version: string;
  chartDigest: string;
}

/** Renders as helm-controller would, and gives the chart's version. */
export async function renderRelease(
  release: Release,
  chart: HelmRequest['chart'],
  values: JsonMap,
  host: RenderHost,
  integers: HelmRequest['parameters'] = [],
): Promise<RenderedRelease> {
  const { spec, releaseName, namespace } = release;
  const { install = {}, upgrade: { crds: onUpgrade = 'Skip' } = {} } = spec;
  const onInstall = install.crds ?? (install.skipCRDs ? 'Skip' : 'Create');
  let [version, chartDigest] = ['', ''];
  const { objects } = await renderHelm(
    {
      chart,
      releaseName,
      namespace,
      values: [values],
      parameters: integers,
      skipCrds: onInstall === 'Skip' && onUpgrade === 'Skip',
      async prepare(folder) {
        const staged: Tree = { id: folder, withFiles: read => read(folder) };
        await replaceDefaultValues(
          release.source,
          'tree' in chart ? chart.tree : staged,
          folder,
        );
        version = await stampVersion(staged, folder, release.deployedVersion);
        chartDigest = await digestOfFolder(folder);
      },
    },
    host,
  );

  // Flux applies the crds folder apart from the release, so no post-renderer sees it.
  const isDefinition = ({ origin }: DeclaredObject) =>
    IN_CRDS_FOLDER.test(origin);
  const definitions = objects.filter(isDefinition).map(object =>
    onUpgrade === 'CreateReplace'
      ? object
      : {
          ...object,
          excluded: `Flux does not update the chart's CRDs: upgrade.crds is ${onUpgrade}`,
        },
  );
  let templated = objects.filter(object => !isDefinition(object));
  for (const { kustomize } of spec.postRenderers)
    if (kustomize && templated.length)
      templated = await postRender(templated, kustomize, host);
  return {
    version,
    chartDigest,
    objects: [
      ...definitions,
      ...templated.map(object =>
        withCommonMetadata(object, spec.commonMetadata),
      ),
    ],
  };
}

/** `valuesFiles` take the place of the chart's values.yaml; they are not laid over it. */
async function replaceDefaultValues(
  { valuesFiles, ignoreMissingValuesFiles }: ChartSource,
  tree: Tree,
  chartFolder: string,
): Promise<void> {
  let merged: JsonMap = {};
  for (const file of valuesFiles) {
    const text = await readTreeFile(tree, fromRoot(file));
    if (text === undefined && !ignoreMissingValuesFiles)
      throw new SourceError(`valuesFiles: ${file} does not exist`);
    merged = mergeValues(merged, parseYamlMap(text ?? '', file));
    requireFewValues(merged);
  }
  if (Object.keys(merged).length)
    await writeFile(join(chartFolder, 'values.yaml'), canonicalText(merged));
}

/** Flux may add a commit, digest or generation to the version, and charts print that in labels. */
async function stampVersion(
  chart: Tree,
  folder: string,
  deployed = '',
): Promise<string> {
  const text = (await readTreeFile(chart, 'Chart.yaml')) ?? '';
  const version = String(parseYamlMap(text, 'Chart.yaml').version);
  const [, base] = /^([\w.-]+)\+[\w.-]+$/.exec(deployed) ?? [];
  // It drops a leading `v` on the way.
  if (base?.replace(/^v/, '') !== version.replace(/^v|\+.*/g, ''))
    return version;
  await writeFile(
    join(folder, 'Chart.yaml'),
    text.replace(/^version:.*$/m, `version: ${deployed}`),
  );
  return deployed;
}

function postRender(
  objects: DeclaredObject[],
  overlay: JsonMap,
  host: RenderHost,
): Promise<DeclaredObject[]> {
  return withTemporaryTree('rendered chart', async (tree, folder) => {
    await writeFile(
      join(folder, 'release.yaml'),
      objects
        .map(({ manifest }) => `---\n${canonicalText(manifest)}\n`)
        .join(''),
    );
    const patched = await renderKustomize(
      {
        tree,
        path: '.',
        edit: () => ({ ...overlay, resources: ['release.yaml'] }),
      },
      host,
    );
    // What Helm could not know about an object still holds after a patch.
    const keyOf = ({ manifest }: DeclaredObject) =>
      resourceKey(refOf(manifest));
    const before = new Map(objects.map(object => [keyOf(object), object]));
    return patched.objects.map(object => ({
      origin: 'spec.postRenderers',
      ...before.get(keyOf(object)),
      manifest: object.manifest,
    }));
  });
}
