import { IN_CLUSTER } from '../argocd/application';
import { holderOf } from '../ownership/claims';
import { FluxCluster } from '../flux/FluxCluster';
import { ClusterError, SourceError } from '../model/errors';
import { get, getString } from '../model/json';
import { type Manifest, type ResourceRef, refOf } from '../model/manifest';
import {
  recordsOfApplication,
  recordsOfFluxObject,
} from '../records/deployments';
import {
  currentReleases,
  recordsOfRelease,
  releaseOf,
} from '../records/releases';
import { releaseRef } from '../render/helm/releases';
import type { DesiredState } from '../sources/desiredState';
import { DEPLOYMENT_KINDS, type Snapshot } from './Snapshot';

/** An Application, a Kustomization, a HelmRelease or a Helm release. */
export interface FoundDeployment {
  deployer: 'Argo CD' | 'Flux' | 'Helm';
  resource: ResourceRef;
  /** How its objects name it: see `Claim`. */
  holder: string;
  /** For objects that name none. */
  namespace: string;
  /** Or why it cannot be compared here. */
  records: DesiredState | string;
}

export const ELSEWHERE = 'It deploys to another cluster; scan that one';

/**
 * Whether an Application, a Kustomization or a HelmRelease deploys to another cluster than its own.
 *
 * @public
 */
export function deploysElsewhere(object: Manifest): boolean {
  const destination = get(object, 'spec', 'destination');
  return object.kind === 'Application'
    ? !getString(destination, 'server')?.startsWith(IN_CLUSTER.server) &&
        get(destination, 'name') !== IN_CLUSTER.name
    : Boolean(get(object, 'spec', 'kubeConfig'));
}

function fromApplication(object: Manifest): FoundDeployment {
  const destination = get(object, 'spec', 'destination');
  return {
    deployer: 'Argo CD',
    resource: refOf(object),
    holder: holderOf(object),
    namespace: getString(destination, 'namespace') || 'default',
    records: deploysElsewhere(object)
      ? ELSEWHERE
      : recordsOfApplication(object),
  };
}

const explain = (error: unknown) => {
  if (error instanceof SourceError || error instanceof ClusterError)
    return error.message;
  throw error;
};

async function fromFlux(
  object: Manifest,
  cluster: FluxCluster,
): Promise<FoundDeployment> {
  const { namespace = '' } = object.metadata;
  return {
    deployer: 'Flux',
    resource: refOf(object),
    holder: holderOf(object),
    namespace: getString(object, 'spec', 'targetNamespace') || namespace,
    records: deploysElsewhere(object)
      ? ELSEWHERE
      : await recordsOfFluxObject(object, cluster).catch(explain),
  };
}

function fromRelease(secret: Manifest): FoundDeployment {
  const { namespace, name } = releaseOf(secret);
  const found = {
    deployer: 'Helm' as const,
    resource: releaseRef(namespace, name),
    holder: `release ${namespace}/${name}`,
    namespace,
  };
  try {
    return { ...found, records: recordsOfRelease(secret) };
  } catch (error) {
    return { ...found, records: explain(error) };
  }
}

/** Those that keep reconciling come first, since a release may be left from before their time. */
export async function findDeployments(
  snapshot: Snapshot,
): Promise<FoundDeployment[]> {
  const [applications, kustomizations, helmReleases] = DEPLOYMENT_KINDS.map(
    kind => snapshot.objectsOf(kind),
  );
  const found = applications.map(fromApplication);
  const wanted = helmReleases.filter(({ metadata, spec }) =>
    snapshot.covers(getString(spec, 'targetNamespace') || metadata.namespace),
  );
  for (const object of [...kustomizations, ...wanted])
    found.push(await fromFlux(object, new FluxCluster(snapshot, '')));

  const releases = currentReleases(snapshot.objectsOf('Secret'), helmReleases);
  return [...found, ...releases.map(fromRelease)];
}
