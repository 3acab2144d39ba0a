import { formatPath } from '../model/fieldPath';
import { type Json, get, getList, getString, isMap } from '../model/json';
import { type Manifest, groupOf } from '../model/manifest';

/** A tool's mark on a live object. */
export interface Claim {
  tool: 'Argo CD' | 'Flux' | 'Helm' | 'Terraform';
  /** Such as `Application web`. */
  holder?: string;
  /** Set when it holds only some fields: the first of them that Git declares too. */
  field?: string;
}

const RELEASE_NAME = 'meta.helm.sh/release-name';
const APPLIER = /^(argocd-(application-)?|kustomize-)controller$/;

const annotation = (live: Manifest, key: string) =>
  getString(live, 'metadata', 'annotations', key);
const label = (live: Manifest, key: string) =>
  getString(live, 'metadata', 'labels', key);

export function managersOf(live: Manifest): string[] {
  return getList(live, 'metadata', 'managedFields').flatMap(
    entry => getString(entry, 'manager') ?? [],
  );
}

/**
 * The release that installed the object, as `namespace/name`. A chart's own `managed-by` label tells
 * nothing, nor does the annotation if only a tool that installs no release wrote it: the chart declares it.
 */
export function helmReleaseOf(live: Manifest): string | undefined {
  const name = annotation(live, RELEASE_NAME);
  if (!name) return undefined;
  const writers = getList(live, 'metadata', 'managedFields').filter(entry =>
    get(entry, 'fieldsV1', 'f:metadata', 'f:annotations', `f:${RELEASE_NAME}`),
  );
  const isDeclared =
    writers.length > 0 &&
    writers.every(entry => APPLIER.test(getString(entry, 'manager') ?? ''));
  return isDeclared
    ? undefined
    : `${annotation(live, 'meta.helm.sh/release-namespace')}/${name}`;
}

/**
 * How the objects of an Application, a Kustomization or a HelmRelease name it.
 *
 * @public
 */
export function holderOf(deployment: Json): string {
  const [kind, name, namespace, home = namespace] = [
    ['kind'],
    ['metadata', 'name'],
    ['metadata', 'namespace'],
    ['status', 'controllerNamespace'],
  ].map(path => getString(deployment, ...path));
  // Argo CD's API leaves the kind out.
  if (kind && kind !== 'Application') return `${kind} ${namespace}/${name}`;
  return `Application ${home === namespace ? name : `${namespace}_${name}`}`;
}

function argoClaim(live: Manifest): Claim | undefined {
  const [, application, group, kind, name] =
    /^([^:]+):([^/]*)\/([^:]+):[^/]*\/(.+)$/.exec(
      annotation(live, 'argocd.argoproj.io/tracking-id') ?? '',
    ) ?? [];
  // An id that names another object came with a copy of that object.
  if (
    name === live.metadata.name &&
    kind === live.kind &&
    group === groupOf(live.apiVersion)
  ) {
    return { tool: 'Argo CD', holder: `Application ${application}` };
  }
  const instance = label(live, 'app.kubernetes.io/instance');
  // Charts set that label too, so it counts only beside Argo CD's manager.
  const isDeployed = managersOf(live).some(
    manager =>
      manager === 'argocd-controller' ||
      // Under this name it deploys RBAC objects, and writes every Application's status.
      (manager === 'argocd-application-controller' &&
        live.kind !== 'Application'),
  );
  return isDeployed
    ? { tool: 'Argo CD', holder: instance && `Application ${instance}` }
    : undefined;
}

function fluxClaim(
  live: Manifest,
  group: string,
  kind: string,
): Claim | undefined {
  const name = label(live, `${group}.toolkit.fluxcd.io/name`);
  return name
    ? {
        tool: 'Flux',
        holder: `${kind} ${label(live, `${group}.toolkit.fluxcd.io/namespace`)}/${name}`,
      }
    : undefined;
}

/** Helm that Flux or Terraform runs is that tool's claim, not a second one. */
function helmClaim(live: Manifest): Claim | undefined {
  const byFlux = fluxClaim(live, 'helm', 'HelmRelease');
  const release = helmReleaseOf(live);
  if (byFlux || !release) return byFlux;
  const managers = managersOf(live);
  const holder = `release ${release}`;
  if (managers.includes('helm-controller')) return { tool: 'Flux', holder };
  return {
    tool: managers.some(manager =>
      manager.startsWith('terraform-provider-helm'),
    )
      ? 'Terraform'
      : 'Helm',
    holder,
  };
}

function firstDeclaredField(
  owned: Json | undefined,
  declared: Json | undefined,
): string[] | undefined {
  if (!isMap(owned) || declared === undefined) return undefined;
  const keys = Object.keys(owned).filter(key => key !== '.');
  if (!keys.length || !isMap(declared)) return [];
  for (const key of keys) {
    const below = firstDeclaredField(
      owned[key],
      get(declared, key.slice('f:'.length)),
    );
    if (below) return [key.slice('f:'.length), ...below];
  }
  return undefined;
}

function terraformClaim(
  live: Manifest,
  declared: Manifest | undefined,
): Claim | undefined {
  if (managersOf(live).includes('HashiCorp')) return { tool: 'Terraform' };
  // Under this name it may own a single label, which clashes only if Git declares that label.
  const entry = getList(live, 'metadata', 'managedFields').find(
    item => get(item, 'manager') === 'Terraform',
  );
  if (!entry || !declared) return entry ? { tool: 'Terraform' } : undefined;
  const path = firstDeclaredField(get(entry, 'fieldsV1'), declared);
  return path && { tool: 'Terraform', field: formatPath(path) };
}

/** Each check of a target asks about each of its objects several times. */
const knownClaims = new WeakMap<Manifest, Claim[]>();

export function claimsOn(live: Manifest, declared?: Manifest): Claim[] {
  let claims = knownClaims.get(live);
  if (!claims) {
    claims = [
      argoClaim(live),
      fluxClaim(live, 'kustomize', 'Kustomization'),
      helmClaim(live),
      terraformClaim(live, undefined),
    ].filter(claim => claim !== undefined);
    knownClaims.set(live, claims);
  }
  return claims.flatMap(claim =>
    claim.tool === 'Terraform' && !claim.holder
      ? (terraformClaim(live, declared) ?? [])
      : claim,
  );
}

/**
 * The first claim on any of the objects by a tool that keeps reconciling them.
 *
 * @public
 */
export function controllerClaimOn(objects: Manifest[]): Claim | undefined {
  return objects
    .flatMap(live => claimsOn(live))
    .find(({ tool }) => tool === 'Argo CD' || tool === 'Flux');
}

/** The owners that compete for a declared object, if there are two or more. */
export function findConflict(
  live: Manifest,
  declared: Manifest,
  deployer?: Claim['tool'],
): { owners: string[]; field?: string } | undefined {
  const claims = claimsOn(live, declared);
  // A source of type Helm only says that it is a chart; any of the tools can be the one that deploys it.
  if (
    deployer &&
    deployer !== 'Helm' &&
    !claims.some(({ tool }) => tool === deployer)
  )
    claims.unshift({ tool: deployer });
  if (claims.length < 2) return undefined;
  return {
    owners: claims.map(({ tool, holder }) =>
      holder ? `${tool} (${holder})` : tool,
    ),
    field:
      claims.length === 2
        ? claims.find(({ field }) => field)?.field
        : undefined,
  };
}
