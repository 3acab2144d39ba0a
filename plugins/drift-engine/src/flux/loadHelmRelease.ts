import { createHash } from 'node:crypto';
import { isForbidden } from '../model/errors';
import { get, getList, getString } from '../model/json';
import type { Manifest } from '../model/manifest';
import {
  releaseSecretPrefix,
  withReleaseHistory,
} from '../render/helm/releases';
import type { HelmRequest } from '../render/helm/renderHelm';
import type { RenderHost } from '../render/host';
import type { LoadedDeployment, SourceAccess } from '../sources/deployment';
import { madeBy } from '../sources/desiredState';
import { type FluxCluster, namespaceOf } from './FluxCluster';
import { withArtifact } from './artifact';
import { readChartSource } from './chartSource';
import { describeState, readFluxInventory } from './fluxStatus';
import { fromRoot } from './gitRepository';
import { type ReleaseValues, readValues } from './helmValues';
import { applyIgnoreRules } from './ignoreRules';
import { renderKeepingSecrets } from './renderKeepingSecrets';
import type { Release } from './renderRelease';
import { readPacking } from './sourceIgnore';
import { type HelmReleaseSpec, helmReleaseSpec, parseSpec } from './specs';

const LONGEST_RELEASE_NAME = 53;

export async function loadHelmRelease(
  object: Manifest,
  cluster: FluxCluster,
  context: SourceAccess,
): Promise<LoadedDeployment> {
  const spec = parseSpec(object, helmReleaseSpec);
  const source = await readChartSource(object, spec, cluster);
  const lastDeployed = getList(object, 'status', 'history').find(
    entry => get(entry, 'status') === 'deployed',
  );
  const release: Release = {
    spec,
    source,
    releaseName: releaseNameOf(object.metadata.name ?? '', spec),
    namespace: spec.targetNamespace || namespaceOf(object),
    deployedVersion: getString(lastDeployed, 'chartVersion'),
  };
  const { objects, ignoreRules, sensitive, ...revisions } = await loadChart(
    release,
    await readValues(cluster, namespaceOf(object), spec),
    context,
  );

  const { releaseName } = release;
  const storageNamespace = spec.storageNamespace || namespaceOf(object);
  const records = await cluster
    .list('Secret', storageNamespace, releaseSecretPrefix(releaseName))
    .catch(error => {
      // Without Secrets, findings go without their release.
      if (isForbidden(error)) return [];
      throw error;
    });
  const desired = withReleaseHistory(
    {
      objects,
      skippedFiles: [],
      sensitive,
      deployer: 'Flux',
      deployed: readFluxInventory(object),
      release: `${storageNamespace}/${releaseName}`,
    },
    releaseName,
    records,
  );
  const state = describeState(object, source.suspend);
  return {
    ...revisions,

    desired,
    // An upgrade deletes what the chart has dropped.
    syncBehaviour: { prunes: true, isSuspended: spec.suspend },
    deployer: {
      ...state,
      settings: [
        ...state.settings,
        {
          name: 'Drift detection',
          value: spec.driftDetection?.mode ?? 'disabled',
        },
      ],
      blindSpots: blindSpotsOf(release),
      ignoreRules,
    },
  };
}

export function releaseNameOf(
  objectName: string,
  {
    releaseName,
    targetNamespace,
  }: Pick<HelmReleaseSpec, 'releaseName' | 'targetNamespace'>,
): string {
  const name =
    releaseName ||
    (targetNamespace ? `${targetNamespace}-${objectName}` : objectName);
  if (name.length <= LONGEST_RELEASE_NAME) return name;
  const hash = createHash('sha256').update(name).digest('hex').slice(0, 12);
  return `${name.slice(0, LONGEST_RELEASE_NAME - hash.length - 1)}-${hash}`;
}

async function loadChart(
  release: Release,
  values: ReleaseValues,
  context: SourceAccess,
) {
  const { source, spec, namespace } = release;
  const render = async (chart: HelmRequest['chart'], host: RenderHost) => {
    const { objects, version } = await renderKeepingSecrets(
      release,
      chart,
      values,
      host,
    );
    const rules = spec.driftDetection?.ignore ?? [];
    return {
      ...applyIgnoreRules(objects, rules, 'helm', namespace),
      sensitive: values.sensitive,
      revision: version,
    };
  };
  if ('remote' in source) {
    const rendered = await context.memo([release, values], host =>
      render(source.remote, host),
    );
    return { ...rendered, deployedRevision: release.deployedVersion };
  }
  const { url, ref } = source.git;
  const repository = await context.openRepository(url, ref);
  const packing = await readPacking(repository, source.git, context);
  const rendered = await context.memo(
    [packing, release, values],
    async host => {
      const tree = await host.openRepository(url, ref);
      const files = source.valuesFiles.map(file => ({
        tree,
        path: fromRoot(file),
      }));
      return withArtifact(tree, packing, async artifact =>
        madeBy(
          { tool: 'helm', values: files },
          await render({ tree: artifact, path: source.path }, host),
        ),
      );
    },
  );
  return {
    ...rendered,
    revision: repository.commit,
    revisionUrl: repository.url,
  };
}

function blindSpotsOf({ spec, source }: Release): string {
  if (spec.suspend)
    return 'The HelmRelease is suspended, so Flux neither upgrades nor corrects anything.';
  const detection =
    (spec.driftDetection?.mode ?? 'disabled') === 'disabled'
      ? 'Drift detection is off for this HelmRelease, so Flux does not look at the live objects.'
      : 'Flux compares with the stored release, at its interval, and overlooks added fields.';
  return 'git' in source && source.reconcileStrategy !== 'Revision'
    ? `${detection} It deploys a change to the chart only when the chart's version changes.`
    : detection;
}
