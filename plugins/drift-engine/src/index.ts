/**
 * Compares Kubernetes manifests with a live cluster. It serves the Drift backend and the `drift`
 * command, and is released together with them.
 *
 * @packageDocumentation
 */

export {
  type ApplicationQuery,
  type ArgoInstance,
  ArgoApi,
} from './argocd/api/ArgoApi';
export {
  type Application,
  APPLICATION_TYPE,
  IN_CLUSTER,
  parseApplication,
  summarizeApplication,
} from './argocd/application';
export { readArgoConfig } from './argocd/argoConfig';
export {
  type ApplicationOptions,
  loadApplication,
} from './argocd/loadApplication';
export type { ReadingMemory, ReadingOptions } from './argocd/readApplication';
export { compileGlob } from './argocd/glob';
export { describeLastSync } from './argocd/lastSync';
export { checkOnce } from './check/checkOnce';
export { type CheckOptions } from './check/options';
export { Inspection } from './check/Inspection';
export { LiveCheck, type Tracer } from './check/liveCheck';
export { type Plan, planCheck } from './check/plan';
export { type ClusterReport, type Report, publicPartOf } from './check/report';
export { type ObjectSides } from './check/showObject';
export {
  type UnmanagedObject,
  findUnmanaged,
  kindsToSearch,
} from './ownership/unmanaged';
export { type Stray, STRAY_KINDS, asStray } from './ownership/strays';
export { controllerClaimOn, holderOf } from './ownership/claims';
export { isApplied, wouldBeReset } from './ownership/declared';
export { lastAppliedOf } from './normalize/quirks';
export { type ObjectQuery, ObjectReader } from './cluster/ObjectReader';
export { ClusterClient } from './cluster/client';
export { Discovery } from './cluster/discovery';
export { listOnce } from './cluster/listOnce';
export { Watches } from './cluster/watches';
export { HOLD_MANAGER, HOLD_MARK } from './compare/holds';
export {
  type ComparisonSettings,
  parseComparisonSettings,
} from './compare/settings';
export { hideInText } from './credentials/findCredentials';
export { type Maskable, hideCredentials } from './credentials/hideCredentials';
export { TargetSecrets } from './credentials/TargetSecrets';
export type { Trace } from './compare/trace';
export {
  type KubeconfigChoice,
  openKubeconfig,
} from './cluster/kubeconfig/openKubeconfig';
export { readBytes, unreadable } from './sources/readBytes';
export { Adopter } from './edit/Adopter';
export { CannotAdopt } from './edit/CannotAdopt';
export { type Edit, type FileEdit, writeFiles } from './edit/files';
export { exportObject } from './edit/exportObject';
export { firstDifference } from './edit/firstDifference';
export {
  type EditedTarget,
  type ProvenEdit,
  proveEdit,
} from './edit/proveEdit';
export { variablesReplacedBy } from './edit/variables';
export { readRemoteServer } from './flux/remoteServer';
export { describeFluxSource } from './flux/describeFluxSource';
export { type FluxReference, FluxCluster } from './flux/FluxCluster';
export { readFluxInventory } from './flux/fluxStatus';
export { loadFluxObject } from './flux/loadFluxObject';
export {
  type Health,
  type HealthCheck,
  type HealthStatus,
  assessHealth,
  worstHealth,
} from './health';
export type { ReportedHealth } from './health/reportedHealth';
export type { HealthScript } from './healthScripts/HealthScript';
export { readChecksFolder } from './healthScripts/readChecksFolder';
export { ScriptRunner } from './healthScripts/ScriptRunner';
export {
  ClusterError,
  LimitError,
  SourceError,
  isForbidden,
  messageOf,
} from './model/errors';
export { type FieldPath, formatPath, valueAt } from './model/fieldPath';
export { type Finding } from './model/finding';
export {
  type Json,
  type JsonMap,
  canonicalText,
  get,
  getList,
  getString,
  isEqual,
  leavesOf,
  parseJson,
} from './model/json';
export { parseLabelSelector } from './model/labelSelector';
export {
  type Manifest,
  type ResourceRef,
  formatResource,
  groupKindOf,
  groupOf,
  isCopyOf,
  refOf,
  resourceKey,
} from './model/manifest';
export { matchesWildcard } from './model/wildcard';
export { parseDuration } from './normalize/duration';
export { loadApplicationRecords, loadFluxRecords } from './records/loadRecords';
export {
  currentReleases,
  recordsOfRelease,
  releaseOf,
} from './records/releases';
export { mergePatch } from './repair/mergePatch';
export { CannotWrite, type ObjectWrite } from './repair/ObjectWrite';
export { Drafts } from './repair/drafts';
export { LostEdit } from './repair/LostEdit';
export { PAST_THE_RECORD } from './repair/ownership';
export { Repairer } from './repair/Repairer';
export { holdsMuch, inWriteOrder } from './repair/kinds';
export { handBack, intentOf, readObject, sendWrite } from './repair/sending';
export { prepareUndo } from './repair/undo';
export { readCapabilities } from './render/capabilities';
export { detectSourceType, parseYamlMap, readTreeFile } from './render/files';
export { type RemoteChart } from './render/helm/pullChart';
export {
  readReleaseRecords,
  releaseRef,
  releaseSecretPrefix,
  withReleaseHistory,
} from './render/helm/releases';
export { type HelmRequest, renderHelm } from './render/helm/renderHelm';
export {
  type Capabilities,
  type ChartAccess,
  type RenderHost,
  type Submodule,
  type Tree,
} from './render/host';
export { toHttpUrl } from './render/kustomize/remote';
export { renderKustomize } from './render/kustomize/renderKustomize';
export { withScratch } from './render/runTool';
export { differingLines } from './reports/differingLines';
export { REPORT_LIMITS, isNestedTooDeeply } from './reports/limits';
export { readToolOutput } from './reports/readToolOutput';
export type { ScreeningOptions } from './reports/screenFindings';
export {
  type Run,
  type RunFinding,
  type RunReport,
  screenRun,
} from './reports/screenRun';
export { deploysElsewhere } from './scan/findDeployments';
export { type Scan, type ScannedGroup, scanCluster } from './scan/scanCluster';
export type { SnapshotOptions } from './scan/Snapshot';
export { decodeText } from './sources/decodeText';
export {
  type LoadedDeployment,
  type ObjectLister,
  type RenderedRevision,
  type SourceAccess,
  type SyncBehaviour,
} from './sources/deployment';
export {
  type DeclaredObject,
  type DesiredState,
  type ChartTemplate,
  type ObjectRecord,
  type Recipe,
  madeBy,
} from './sources/desiredState';
export { readManifests } from './sources/folder';
export { type Commit, GitRemote } from './sources/git';
export { parseManifests, requireObjects } from './sources/manifests';
export { parseSettingsFile } from './sources/settingsFile';
export { readManifestStream, readWithinLimit } from './sources/stream';
export { proxyFor } from './cluster/proxy';
export { GitError } from './sources/runGit';
export type { SshAccess } from './sources/ssh';
