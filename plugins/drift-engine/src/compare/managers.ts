import { isPeoplesTool } from 'backstage-plugin-drift-common/model';
import { type Json, get, getList, getString, isMap } from '../model/json';
import type { Manifest } from '../model/manifest';
import { matchesWildcard } from '../model/wildcard';
import type { ComparisonSettings } from './settings';

export type Role = 'deployer' | 'controller' | 'other';

/** Drift's own field manager, which holds a field only until it has handed it back. */
export const OWN_MANAGER = 'backstage-drift';

const DEPLOYERS = new Set([
  OWN_MANAGER,
  ...[
    'argocd-controller',
    'argocd-application-controller',
    'kustomize-controller',
    'helm-controller',
  ],
  ...[
    'helm',
    'helm-operator',
    'helmfile',
    'kapp',
    'kapp-controller',
    'fleet-agent',
    'fleetagent',
    'flux',
    'tanka',
  ],
  ...[
    'kubectl-client-side-apply',
    'kubectl-create',
    'kubectl-last-applied',
    'before-first-apply',
  ],
  ...['HashiCorp', 'Terraform', 'configsync.gke.io'],
]);
const DEPLOYER_PREFIX = /^(terraform-provider-|pulumi-)/;

const CONTROLLERS = new Set([
  ...[
    'kube-apiserver',
    'kube-scheduler',
    'kubelet',
    'k3s',
    'rke2',
    'openshift-apiserver',
  ],
  ...[
    'csi-attacher',
    'csi-provisioner',
    'csi-resizer',
    'external-provisioner',
    'glbc',
    'karpenter',
  ],
  ...[
    'keda',
    'kyverno',
    'gatekeeper',
    'pilot-discovery',
    'istiod',
    'cilium-agent',
    'velero',
    'velero-server',
  ],
  ...[
    'Reloader',
    'reloader',
    'kube-webhook-certgen',
    'admission-webhook',
    'webhook',
    'service-ca',
    'admissionsenforcer',
    'cluster-autoscaler',
    'flagger',
    'kube-vip',
    'vpa-recommender',
    'vpa-updater',
  ],
]);
const CONTROLLER_NAME =
  /controller|operator|injector|manager|^external-secrets|crossplane\.io/i;

// People's edits in Rancher's pages go by the names of its controllers.
const SHARED_NAME = /^(rancher|agent)$/;

/** Writers whose plain names say nothing, and the labels, annotations and finalizers that are their own. */
const PRODUCT_KEYS: Array<[RegExp, RegExp]> = [
  [SHARED_NAME, /^([\w.-]+\.)?cattle\.io\//],
  [
    /^(olm|catalog)$/,
    /^(olm\.|(operators\.coreos\.com|operatorframework\.io)\/)/,
  ],
  [/^(provider|crossplane)/, /^([\w.-]+\.)?crossplane\.io(\/|$)/],
];

export const isProductKey = (manager: string, key: string) =>
  PRODUCT_KEYS.some(([name, keys]) => name.test(manager) && keys.test(key));

export const isKubectl = (manager: string) => manager.startsWith('kubectl');

const hasFields = (node: Json | undefined) =>
  isMap(node) && Object.keys(node).length > 0;

/** The managers that write an object's status, or have put a finalizer on it. */
export function keepersOf(live: Manifest): string[] {
  return getList(live, 'metadata', 'managedFields')
    .filter(
      entry =>
        hasFields(get(entry, 'fieldsV1', 'f:status')) ||
        // One that is applied may come from a manifest.
        (get(entry, 'operation') === 'Update' &&
          hasFields(get(entry, 'fieldsV1', 'f:metadata', 'f:finalizers'))),
    )
    .flatMap(entry => getString(entry, 'manager') ?? []);
}

/** What a writer is, by the strongest evidence: the admin's lists, a known tool, its work on the object, its name. */
export function roleOf(
  manager: string,
  operation: string,
  settings: ComparisonSettings,
  keepers: string[] = [],
): Role {
  const isListed = (patterns: string[] = []) =>
    patterns.some(pattern => matchesWildcard(pattern, manager));
  if (isListed(settings.controllers)) return 'controller';
  if (
    isListed(settings.deployers) ||
    DEPLOYERS.has(manager) ||
    DEPLOYER_PREFIX.test(manager)
  )
    return 'deployer';
  const isController =
    !isPeoplesTool(manager) &&
    !SHARED_NAME.test(manager) &&
    (keepers.includes(manager) ||
      CONTROLLERS.has(manager) ||
      CONTROLLER_NAME.test(manager));
  if (isController) return 'controller';
  // Server-side apply sends whole manifests, whatever the pipeline calls itself.
  return operation === 'Apply' ? 'deployer' : 'other';
}

const TRACKING_KEY =
  /^(argocd\.argoproj\.io\/(tracking-id|installation-id|instance)|app\.kubernetes\.io\/(instance|managed-by)|(kustomize|helm)\.toolkit\.fluxcd\.io\/(name|namespace)|kustomize\.toolkit\.fluxcd\.io\/checksum|meta\.helm\.sh\/release-name(space)?|applyset\.kubernetes\.io\/part-of|(kapp\.k14s\.io|pipecd\.dev|objectset\.rio\.cattle\.io|configsync\.gke\.io|configmanagement\.gke\.io)\/.*|config\.k8s\.io\/owning-inventory)$/;

/** A label or annotation that deployers add to recognise their objects. */
export function isTrackingKey(key: string, isOnTemplate: boolean): boolean {
  // Manifests use the recommended labels too, and no deployer adds those to a template.
  return (
    TRACKING_KEY.test(key) &&
    !(isOnTemplate && key.startsWith('app.kubernetes.io/'))
  );
}

/** Argo CD and Helm set these labels whatever the manifest says. */
export function overwritesTrackingKey(manager: string, key: string): boolean {
  if (key === 'app.kubernetes.io/instance')
    return manager.startsWith('argocd-');
  return key === 'app.kubernetes.io/managed-by' && manager.startsWith('helm');
}
