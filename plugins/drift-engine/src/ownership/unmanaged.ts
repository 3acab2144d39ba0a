import type { Plan } from '../check/plan';
import { type CompareOptions, addFinding } from '../compare/compareObject';
import {
  type Comparison,
  type Finding,
  emptyComparison,
} from '../model/finding';
import { getString } from '../model/json';
import {
  type Manifest,
  type ResourceRef,
  groupKindOf,
  refOf,
  resourceKey,
} from '../model/manifest';
import { isReleaseRecord, releaseRef } from '../render/helm/releases';
import { claimsOn, helmReleaseOf } from './claims';
import {
  claimTemplatesIn,
  genuineClaimsOn,
  isMadeByMachinery,
  makerOf,
} from './origin';

export const kinds = (apiVersion: string, ...names: string[]) =>
  names.map(kind => ({ apiVersion, kind }));

// Bare Pods are strays, which are looked for in the whole cluster.
export const COMMON_KINDS = [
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

/** @public */
export interface UnmanagedObject {
  finding: Finding;
  /** Its `backstage.io/kubernetes-id` label. */
  kubernetesId?: string;
}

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

/** The finding for an object that is in no source, unless an ignore rule covers it. */
export function reportUnmanaged(
  live: Manifest,
  { resource = refOf(live), detail }: Partial<Finding>,
  options: CompareOptions,
): Comparison {
  const maker = makerOf(live);
  const result = emptyComparison();
  addFinding(
    result,
    {
      type: 'unmanaged',
      cause: 'live-edit',
      resource,
      path: [],
      field: '',
      manager: getString(maker, 'manager'),
      writtenAt:
        getString(maker, 'time') ??
        getString(live.metadata, 'creationTimestamp'),
      detail,
    },
    null,
    options,
  );
  return result;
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
  const claimTemplates = claimTemplatesIn(objects);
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
    const result = reportUnmanaged(live, { resource, detail }, options);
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
    const isRecord = isReleaseRecord(live);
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
        releaseRef(namespace, name),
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
