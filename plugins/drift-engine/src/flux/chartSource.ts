import type { Manifest } from '../model/manifest';
import type { RemoteChart } from '../render/helm/pullChart';
import { type FluxCluster, namespaceOf } from './FluxCluster';
import {
  type GitSource,
  fromRoot,
  readGitSource,
  requireArtifact,
  withoutCredentials,
} from './gitRepository';
import {
  type HelmChartSpec,
  type HelmReleaseSpec,
  helmChartSpec,
  helmRepositorySpec,
  ociRepositorySpec,
  parseSpec,
  unsupported,
} from './specs';

export type ChartSource = Pick<
  HelmChartSpec,
  'valuesFiles' | 'ignoreMissingValuesFiles' | 'reconcileStrategy'
> & { suspend?: boolean } & (
    | { git: GitSource; path: string }
    | { remote: RemoteChart }
    /** What it is, if only Flux can fetch it. */
    | { opaque: string }
  );

const opaque = (what: string): ChartSource => ({
  valuesFiles: [],
  opaque: what,
});

export async function readChartSource(
  release: Manifest,
  { chart, chartRef }: HelmReleaseSpec,
  cluster: FluxCluster,
): Promise<ChartSource> {
  if (chart) return fromChartSpec(release, chart.spec, cluster);
  if (!chartRef)
    throw unsupported(release, 'a spec without chart and chartRef');
  const { kind, name } = chartRef;
  const namespace = chartRef.namespace || namespaceOf(release);
  if (kind !== 'HelmChart' && kind !== 'OCIRepository')
    return opaque(`a chart from a source of kind ${kind}`);
  const object = await cluster.require({ kind, namespace, name });
  return kind === 'HelmChart'
    ? fromChartSpec(object, parseSpec(object, helmChartSpec), cluster)
    : fromOciRepository(object);
}

async function fromChartSpec(
  holder: Manifest,
  {
    sourceRef,
    chart,
    version,
    valuesFiles,
    ignoreMissingValuesFiles,
    reconcileStrategy,
  }: HelmChartSpec,
  cluster: FluxCluster,
): Promise<ChartSource> {
  const { kind, name } = sourceRef;
  const namespace = sourceRef.namespace || namespaceOf(holder);
  const options = { valuesFiles, ignoreMissingValuesFiles, reconcileStrategy };
  if (kind === 'GitRepository') {
    const git = await readGitSource(cluster, { namespace, name });
    return { ...options, git, path: fromRoot(chart), suspend: git.suspend };
  }
  if (kind !== 'HelmRepository')
    return opaque(`a chart from a source of kind ${kind}`);
  const { url, suspend } = parseSpec(
    await cluster.require({ kind, namespace, name }),
    helmRepositorySpec,
  );
  return {
    ...options,
    suspend,
    remote: { repository: withoutCredentials(url), name: chart, version },
  };
}

function fromOciRepository(object: Manifest): ChartSource {
  const { url, ref, suspend } = parseSpec(object, ociRepositorySpec);
  const tag = ref.semver ? requireArtifact(object, 'name') : ref.tag;
  const address = withoutCredentials(url).replace(/(?<!\/)\/+$/, '');
  // Helm pulls by version only.
  if (ref.digest || !tag || !/^v?\d+\.\d+\.\d+/.test(tag))
    return opaque('a chart by a digest, or by a tag that is no version');
  const slash = address.lastIndexOf('/');
  return {
    suspend,
    valuesFiles: [],
    remote: {
      repository: address.slice(0, slash),
      name: address.slice(slash + 1),
      version: tag.replace('_', '+'),
    },
  };
}
