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
    { git: GitSource; path: string } | { remote: RemoteChart }
  );

export async function readChartSource(
  release: Manifest,
  { chart, chartRef }: HelmReleaseSpec,
  cluster: FluxCluster,
): Promise<ChartSource> {
  if (chart) return fromChartSpec(release, chart.spec, cluster);
  if (!chartRef)
    throw unsupported(release, 'a spec without chart and chartRef');
  const { kind, name } = chartRef;
  if (kind !== 'HelmChart' && kind !== 'OCIRepository')
    throw unsupported(release, `spec.chartRef of kind ${kind}`);
  const namespace = chartRef.namespace || namespaceOf(release);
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
    throw unsupported(holder, `a chart's sourceRef of kind ${kind}`);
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
  // Helm pulls by version only.
  if (!tag || !/^v?\d+\.\d+\.\d+/.test(tag))
    throw unsupported(object, 'a spec.ref.tag that is no chart version');
  const address = withoutCredentials(url).replace(/(?<!\/)\/+$/, '');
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
