/**
 * Compares Kubernetes manifests with a live cluster. It serves the Drift backend and the `drift`
 * command, and is released together with them.
 *
 * @packageDocumentation
 */

export { checkOnce } from './check/checkOnce';
export type { CheckOptions } from './check/checker';
export type { ClusterReport, Report } from './check/report';
export { LiveCheck } from './check/liveCheck';
export { type Plan, planCheck } from './check/plan';
export { ClusterClient } from './cluster/client';
export { Discovery } from './cluster/discovery';
export { Watches } from './cluster/watches';
export {
  type ComparisonSettings,
  parseComparisonSettings,
} from './compare/settings';
export {
  type Health,
  type HealthCheck,
  type HealthStatus,
  assessHealth,
  worstHealth,
} from './health';
export { ClusterError, SourceError, messageOf } from './model/errors';
export { formatPath } from './model/fieldPath';
export type { Finding } from './model/finding';
export {
  type Manifest,
  type ResourceRef,
  formatResource,
  refOf,
  resourceKey,
} from './model/manifest';
export { matchesWildcard } from './model/wildcard';
export { decodeText } from './sources/decodeText';
export { readManifests } from './sources/folder';
export { GitRemote } from './sources/git';
export type { DesiredState } from './sources/desiredState';
export { parseManifests, requireObjects } from './sources/manifests';
export { parseSettingsFile } from './sources/settingsFile';
export { readManifestStream } from './sources/stream';
export { REPORT_LIMITS, isNestedTooDeeply } from './terraform/parsePlan';
export { readTerraformPlan } from './terraform/readTerraformPlan';
export {
  type ScreeningOptions,
  screenFindings,
} from './terraform/screenFindings';
export {
  kindsToSearch,
  type UnmanagedObject,
  findUnmanaged,
} from './claims/unmanaged';
export { type ObjectQuery, ObjectReader } from './cluster/ObjectReader';
export { readCapabilities } from './render/capabilities';
export {
  detectSourceType,
  listTreeFolder,
  parseYamlMap,
  readTreeFile,
} from './render/files';
export type { RemoteChart } from './render/helm/pullChart';
export {
  releaseSecretPrefix,
  withReleaseHistory,
} from './render/helm/releases';
export { type HelmRequest, renderHelm } from './render/helm/renderHelm';
export type {
  Capabilities,
  ChartAccess,
  RenderHost,
  Tree,
} from './render/host';
export { toHttpUrl } from './render/kustomize/remote';
export {
  buildKustomization,
  renderKustomize,
} from './render/kustomize/renderKustomize';
export type { DeclaredObject, DeployerRule } from './sources/desiredState';
export { readWithinLimit } from './sources/stream';
export {
  type Json,
  type JsonMap,
  canonicalText,
  get,
  getList,
  getString,
  isMap,
} from './model/json';
export type { FieldPath } from './model/fieldPath';
export { readReleaseRecords } from './render/helm/releases';
export { withScratch } from './render/runTool';
