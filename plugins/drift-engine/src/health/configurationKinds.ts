import { groupKindOf, groupOf, type Manifest } from '../model/manifest';

// Many of these declare a status that no controller writes by default.
const CONFIGURATION_ONLY = new Set([
  'argoproj.io/AnalysisTemplate',
  'argoproj.io/AppProject',
  'argoproj.io/ClusterAnalysisTemplate',
  'argoproj.io/ClusterWorkflowTemplate',
  'argoproj.io/WorkflowTemplate',
  'apiextensions.crossplane.io/Composition',
  'apiextensions.crossplane.io/EnvironmentConfig',
  'cilium.io/CiliumClusterwideNetworkPolicy',
  'cilium.io/CiliumNetworkPolicy',
  'cloud.google.com/BackendConfig',
  'configuration.konghq.com/*',
  'crd.projectcalico.org/*',
  'extensions.istio.io/*',
  'gateway.networking.k8s.io/ReferenceGrant',
  'k8s.cni.cncf.io/*',
  'keda.sh/ClusterTriggerAuthentication',
  'keda.sh/TriggerAuthentication',
  'metallb.io/*',
  'monitoring.coreos.com/AlertmanagerConfig',
  'monitoring.coreos.com/PodMonitor',
  'monitoring.coreos.com/Probe',
  'monitoring.coreos.com/PrometheusRule',
  'monitoring.coreos.com/ScrapeConfig',
  'monitoring.coreos.com/ServiceMonitor',
  'networking.gke.io/FrontendConfig',
  'networking.istio.io/*',
  'notification.toolkit.fluxcd.io/Alert',
  'notification.toolkit.fluxcd.io/Provider',
  'secrets-store.csi.x-k8s.io/SecretProviderClass',
  'security.istio.io/*',
  'snapshot.storage.k8s.io/VolumeSnapshotClass',
  'tekton.dev/Pipeline',
  'tekton.dev/Task',
  'telemetry.istio.io/*',
  'traefik.containo.us/*',
  'traefik.io/*',
]);

const CROSSPLANE_CONFIGURATION =
  /\.(crossplane|upbound)\.io\/\w*(Provider|Runtime)Config$/;

/** Whether an object of this kind is complete without a status. */
export function isConfigurationOnly(live: Manifest): boolean {
  return (
    CROSSPLANE_CONFIGURATION.test(groupKindOf(live)) ||
    CONFIGURATION_ONLY.has(groupKindOf(live)) ||
    CONFIGURATION_ONLY.has(`${groupOf(live.apiVersion)}/*`)
  );
}
