import { isKubectl } from '../compare/managers';
import { getString } from '../model/json';
import { type Manifest, refOf, resourceKey } from '../model/manifest';

/** Installers, and the names under which managed platforms write. */
const PLATFORM_MANAGER =
  /^(kubeadm|kops|minikube|talos|rke|k0s|eks|vpcLambda|clustercreator|hypershift|kube-addon-manager|cluster-bootstrap|deploy@.*)$/;

/** Platforms apply some of their add-ons with kubectl, and mark them. */
const PLATFORM_MARK =
  /^(addonmanager\.kubernetes\.io\/mode|kubernetes\.io\/cluster-service|kubernetes\.azure\.com\/managedby|eks\.amazonaws\.com\/component|components\.gke\.io\/.*|include\.release\.openshift\.io\/.*|doks\.digitalocean\.com\/managed|kubernetes\.io\/config\.mirror)$/;

const RBAC = 'rbac\\.authorization\\.k8s\\.io/\\w+';
const named = (...keys: string[]) => new RegExp(`^(${keys.join('|')})$`);

/** These have no field, and so no manager, until somebody edits them. */
const MADE_BY_CLUSTER = named(
  'Namespace /(default|kube-(system|public|node-lease))',
  'ServiceAccount [^/]*/default',
  'ConfigMap [^/]*/(kube-root-ca|openshift-service-ca)\\.crt',
  'Service default/kubernetes',
);

/** Made with kubectl, or under no name, and without a mark. */
const UNMARKED = named(
  // EKS
  `${RBAC} (kube-system)?/(eks:.*|aws-node|(eks-)?vpc-resource-controller-role(binding)?)`,
  '[\\w./]+ kube-system/(aws-node|amazon-vpc-cni|kube-proxy(-config)?)',
  'admissionregistration\\.k8s\\.io/\\w+ /(pod-identity-webhook|vpc-resource-.*)',
  'apiextensions\\.k8s\\.io/\\w+ /.*\\.(k8s\\.aws|k8s\\.amazonaws\\.com)',
  'storage\\.k8s\\.io/StorageClass /(gp2|standard)',
  // kind
  '[\\w./]+ (kube-system)?/kindnet',
  '[\\w./]+ (local-path-storage)?/local-path-.*',
);

const PLATFORMS_ADMINS = named(
  `${RBAC} /(eks:addon-cluster-admin|aks-cluster-admin-binding(-aad)?)`,
);

/** Argo CD's server writes these at its start, under the name that people's edits have too. */
const ARGO_CDS_OWN = named(
  'Secret [^/]*/argocd-(secret|initial-admin-secret|redis)',
  'argoproj\\.io/AppProject [^/]*/default',
);

export const isArgoCdsOwnWrite = (live: Manifest, manager: string) =>
  /^argocd(-server)?$/.test(manager) &&
  ARGO_CDS_OWN.test(resourceKey(refOf(live)));

/** Whether Kubernetes, its installer or a managed platform made an object. `marks` are its labels' and annotations' keys. */
export function isMadeByPlatform(
  live: Manifest,
  maker: string,
  marks: string[],
): boolean {
  const key = resourceKey(refOf(live));
  // A name or a mark is easily copied, and this is what matters most.
  if (
    isKubectl(maker) &&
    getString(live, 'roleRef', 'name') === 'cluster-admin'
  )
    return PLATFORMS_ADMINS.test(key);
  // The controller manager's accounts are as empty as those that people make.
  const isControllersAccount =
    !maker && key.startsWith('ServiceAccount kube-system/');
  // EKS applies its objects, so a name of its own excuses no `kubectl create clusterrolebinding`.
  const isTyped = maker === 'kubectl-create' && key.includes('/eks:');
  return (
    isControllersAccount ||
    PLATFORM_MANAGER.test(maker) ||
    marks.some(mark => PLATFORM_MARK.test(mark)) ||
    MADE_BY_CLUSTER.test(key) ||
    (UNMARKED.test(key) && !isTyped) ||
    isArgoCdsOwnWrite(live, maker)
  );
}
