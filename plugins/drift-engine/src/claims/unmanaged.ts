import type { Plan } from '../check/plan';
import { type CompareOptions, addFinding } from '../compare/compareObject';
import { reasonNotToCompare } from '../compare/expectations';
import { isProductKey, keepersOf, roleOf } from '../compare/managers';
import type { ComparisonSettings } from '../compare/settings';
import { type Finding, emptyComparison } from '../model/finding';
import {
  type Json,
  canonicalText,
  get,
  getList,
  getString,
} from '../model/json';
import {
  type Manifest,
  type ResourceRef,
  groupKindOf,
  refOf,
  resourceKey,
} from '../model/manifest';
import { claimsOn, helmReleaseOf, managersOf } from './claims';

const kinds = (apiVersion: string, ...names: string[]) =>
  names.map(kind => ({ apiVersion, kind }));

// Pods are left out: watching them all costs too much.
const COMMON_KINDS = [
  ...kinds(
    'v1',
    'ConfigMap',
    'LimitRange',
    'PersistentVolumeClaim',
    'ResourceQuota',
    'Secret',
    'Service',
    'ServiceAccount',
  ),
  ...kinds('apps/v1', 'DaemonSet', 'Deployment', 'StatefulSet'),
  ...kinds('autoscaling/v2', 'HorizontalPodAutoscaler'),
  ...kinds('batch/v1', 'CronJob', 'Job'),
  ...kinds('networking.k8s.io/v1', 'Ingress', 'NetworkPolicy'),
  ...kinds('policy/v1', 'PodDisruptionBudget'),
  ...kinds('rbac.authorization.k8s.io/v1', 'Role', 'RoleBinding'),
];

/**
 * The common kinds, and those that the sources of a namespace declare.
 *
 * @public
 */
export function kindsToSearch(
  plans: Plan[],
): Array<{ apiVersion: string; kind: string }> {
  const declared = plans
    .flatMap(({ collections }) => collections)
    .map(({ type }) => type);
  const all = [...declared.filter(type => type.namespaced), ...COMMON_KINDS];
  return [
    ...new Map(
      all.map(({ apiVersion, kind }) => [
        groupKindOf({ apiVersion, kind }),
        { apiVersion, kind },
      ]),
    ).values(),
  ];
}

const MADE_BY_CLUSTER =
  /^(ServiceAccount [^/]*\/default|ConfigMap [^/]*\/(kube-root-ca|openshift-service-ca)\.crt|Service default\/kubernetes)$/;

// Rancher's pages put its labels on what people make there.
const MADE_IN_PAGES =
  /^(ConfigMap|CronJob|DaemonSet|Deployment|HorizontalPodAutoscaler|Ingress|Job|StatefulSet)$/;

/** @public */
export interface UnmanagedObject {
  finding: Finding;
  /** Its `backstage.io/kubernetes-id` label. */
  kubernetesId?: string;
}

/** The entry that owns the most fields stands for whoever made the object. */
function makerOf(live: Manifest): Json | undefined {
  const size = (entry: Json) =>
    canonicalText(get(entry, 'fieldsV1')).split('"f:').length;
  const entries = getList(live, 'metadata', 'managedFields').filter(
    entry => !get(entry, 'subresource'),
  );
  return entries.sort((a, b) => size(b) - size(a))[0];
}

/** A binding of a shipped role to the shipped account, as the docs ask for. To anyone else, it is news. */
function isDriftsOwnBinding(live: Manifest): boolean {
  const subjects = getList(live, 'subjects').map(subject =>
    ['kind', 'namespace', 'name'].map(key => getString(subject, key)).join(' '),
  );
  return (
    live.kind === 'RoleBinding' &&
    getString(live, 'roleRef', 'kind') === 'ClusterRole' &&
    /^drift-(read|write|write-deployers)$/.test(
      getString(live, 'roleRef', 'name') ?? '',
    ) &&
    subjects.join() === 'ServiceAccount drift drift'
  );
}

function isMadeByMachinery(
  live: Manifest,
  claimTemplates: string[],
  settings: ComparisonSettings,
): boolean {
  const manager = getString(makerOf(live), 'manager') ?? '';
  const marks = ['labels', 'annotations'].flatMap(part =>
    Object.keys(get(live, 'metadata', part) ?? {}),
  );
  const isStatefulSetClaim =
    live.kind === 'PersistentVolumeClaim' &&
    claimTemplates.includes(live.metadata.name?.replace(/-\d+$/, '') ?? '');
  return (
    getList(live, 'metadata', 'ownerReferences').length > 0 ||
    isStatefulSetClaim ||
    isDriftsOwnBinding(live) ||
    MADE_BY_CLUSTER.test(resourceKey(refOf(live))) ||
    reasonNotToCompare(live) !== undefined ||
    roleOf(manager, 'Update', settings, keepersOf(live)) === 'controller' ||
    (!MADE_IN_PAGES.test(live.kind) &&
      marks.some(key => isProductKey(manager, key)))
  );
}

/** A copy made with kubectl keeps the labels and annotations of its original. */
function genuineClaimsOn(live: Manifest) {
  const managers = managersOf(live);
  const isCopy =
    managers.length > 0 &&
    managers.every(manager => manager.startsWith('kubectl'));
  return claimsOn(live).filter(({ tool }) => !isCopy || tool === 'Argo CD');
}

/** Whether no deployer tracks an object, and no machinery made it. */
export const isMadeByHand = (live: Manifest, settings: ComparisonSettings) =>
  !genuineClaimsOn(live).length && !isMadeByMachinery(live, [], settings);

/** A release's own record, unless Flux or Terraform wrote it. */
function recordedRelease(live: Manifest): string | undefined {
  const manager = getString(makerOf(live), 'manager') ?? '';
  const isByHand = !/^(helm-controller|terraform-provider-helm)/.test(manager);
  const isCurrent = !['superseded', 'uninstalled'].includes(
    getString(live, 'metadata', 'labels', 'status') ?? '',
  );
  return isByHand && isCurrent
    ? `${live.metadata.namespace}/${getString(live, 'metadata', 'labels', 'name')}`
    : undefined;
}

/**
 * The objects of one namespace that are in no source. A Helm release is one finding.
 *
 * @public
 */
export function findUnmanaged(
  objects: Manifest[],
  plans: Plan[],
  options: CompareOptions = {},
): UnmanagedObject[] {
  const claimTemplates = objects
    .filter(live => groupKindOf(live) === 'apps/StatefulSet')
    .flatMap(set =>
      getList(set, 'spec', 'volumeClaimTemplates').map(
        claim => `${getString(claim, 'metadata', 'name')}-${set.metadata.name}`,
      ),
    );
  const planned = new Set(
    plans
      .flatMap(plan => [...plan.objects, ...plan.dropped])
      .map(({ resource }) => resourceKey(resource)),
  );
  const isKnown = (live: Manifest) => planned.has(resourceKey(refOf(live)));
  const accountedReleases = new Set([
    ...plans.map(({ source }) => source.release),
    ...objects
      .filter(
        live =>
          isKnown(live) || claimsOn(live).some(({ tool }) => tool !== 'Helm'),
      )
      .map(helmReleaseOf),
  ]);

  const found = new Map<string, UnmanagedObject>();
  const report = (resource: ResourceRef, live: Manifest, detail?: string) => {
    const maker = makerOf(live);
    const result = emptyComparison();
    const manager = getString(maker, 'manager');
    const writtenAt = getString(maker, 'time');
    addFinding(
      result,
      {
        type: 'unmanaged',
        cause: 'live-edit',
        resource,
        path: [],
        field: '',
        manager,
        writtenAt,
        detail,
      },
      null,
      options,
    );
    const key = resourceKey(resource);
    const kubernetesId =
      found.get(key)?.kubernetesId ??
      getString(live, 'metadata', 'labels', 'backstage.io/kubernetes-id');
    for (const finding of result.findings)
      found.set(key, {
        finding: found.get(key)?.finding ?? finding,
        kubernetesId,
      });
  };

  for (const live of objects) {
    if (isKnown(live) || live.metadata.deletionTimestamp) continue;
    const isRecord = live.type === 'helm.sh/release.v1';
    const claims = genuineClaimsOn(live);
    const release = isRecord
      ? recordedRelease(live)
      : claims.length > 0 && helmReleaseOf(live);
    const [namespace, name] = release ? release.split('/') : [];
    if (release || isRecord) {
      if (
        !release ||
        accountedReleases.has(release) ||
        namespace !== live.metadata.namespace
      )
        continue;
      report(
        { apiVersion: 'helm.sh/v3', kind: 'Release', namespace, name },
        live,
        'A Helm release that no source declares',
      );
    } else if (
      !claims.length &&
      !isMadeByMachinery(live, claimTemplates, options.settings ?? {})
    ) {
      report(refOf(live), live);
    }
  }
  return [...found.values()];
}
