import type { Change } from './changes';
import type { Claim } from './claims';
import type { DriftException } from './exceptions';
import type {
  Difference,
  Finding,
  RecurringFinding,
  Refusal,
  ResourceRef,
} from './findings';
import type { TargetGuard } from './guard';
import type { SelfHeal, WriteSwitch } from './writes';

/**
 * Worst first.
 *
 * @public
 */
export const SYNC_ORDER = [
  'OutOfSync',
  'Unknown',
  'Excepted',
  'Synced',
] as const;

/** @public */
export type SyncStatus = (typeof SYNC_ORDER)[number];

/**
 * Worst first.
 *
 * @public
 */
export const HEALTH_ORDER = [
  'Degraded',
  'Missing',
  'Unknown',
  'Progressing',
  'Suspended',
  'Healthy',
] as const;

/** @public */
export type HealthStatus = (typeof HEALTH_ORDER)[number];

/**
 * The object that decides a health other than Healthy.
 *
 * @public
 */
export interface HealthCulprit {
  resource: ResourceRef;
  message: string;
}

/**
 * Why a target is Unknown.
 *
 * @public
 */
export interface TargetProblem {
  /** `claim`: a namespace is not confirmed as the entity's. `report`: the reporting system failed. `stale`: no check has finished lately. `pending`: none has finished yet. */
  type:
    | 'config'
    | 'scope'
    | 'claim'
    | 'source'
    | 'cluster'
    | 'report'
    | 'stale'
    | 'pending';
  message: string;
  /** App config, as YAML, that would lift a refusal. */
  suggestedConfig?: string;
  /** Beside the type `claim`. */
  claims?: Claim[];
  /** On a discovered entity: the written one that has its deployment and its history now. */
  takenBy?: { entityRef: string; target: string };
}

/**
 * One source deployed to one cluster, or one workspace that another system reports on.
 *
 * @public
 */
export interface Target {
  /** Its id within the entity: `default` for an entity with one path; `SYSTEM:WORKSPACE` if reported. */
  name: string;
  /** From `drift.environments`, or else its cluster's or workspace's name. Absent while it has neither. */
  environment?: string;
  /** What pages call it: its environment, with what tells it from the entity's other targets there. */
  label?: string;
  /** What the desired state comes from, such as `terraform`. */
  sourceType?: string;
  /** Shown, but left out of the entity's sync and health. */
  advisory?: boolean;
  /** Set when the target is reported to the portal, which does not check it itself. */
  report?: {
    workspace: string;
    /** The host or stack. */
    part?: string;
    /** When the tool ran, if it says so. */
    ranAt?: string;
    /** The user, or the subject of the service token, that posted the last report. */
    reportedBy: string;
    /** A report older than this makes the target Unknown. */
    intervalMs: number;
  };
  /** Absent, like `cluster` and `namespace`, when the annotations do not yield one. */
  source?: { repository: string; path: string; ref?: string };
  cluster?: string;
  namespace?: string;
  sync: SyncStatus;
  /** Absent when no object has a health. */
  health?: HealthStatus;
  culprit?: HealthCulprit;
  /** The commit that was compared. */
  revision?: string;
  /** That commit's page on the Git host. */
  revisionUrl?: string;
  /** The newest commit that the cluster has matched. */
  deployedRevision?: string;
  /** Set when the target has several sources. `revision` is that of the first in Git. */
  revisions?: SourceRevision[];
  /** The last attempt, whether it worked or not. */
  checkedAt?: string;
  problem?: TargetProblem;
  /**
   * Beside `problem`: its findings are current all the same. It is compared with its last render,
   * with the cluster's records, or in the kinds that can be read.
   */
  isWatched?: boolean;
  /** Set while it is compared with what its deployer last sent, and not with Git: why. */
  withoutGit?: { message: string };
  /** The deployments whose marks its objects carry, such as `Application web` or `release shop/web`. */
  holders?: string[];
  /** Set beside `problem`: the result that the target's findings date from. */
  lastGood?: { sync: SyncStatus; health?: HealthStatus; checkedAt: string };
  /** The pause in force. With `obstacle`, the deployer has not stopped. */
  pause?: { exceptionId: string; until: string; obstacle?: string };
  /** Set once it has been out of sync for longer than its budget. */
  overBudget?: { since: string; budgetMs: number };
  /** Set if `drift.guard.rules` covers any of its objects. */
  guard?: TargetGuard;
  /** Absent for a reported target. */
  selfHeal?: SelfHeal;
  /** Why the caller may not revert the whole target; absent if they may. */
  revertRefusal?: Refusal;
  /** Beside a `deployer`: why the caller may not ask it to sync; absent if they may. */
  syncRefusal?: Refusal;
  /** Why the caller may not have Drift deploy the newest commit; absent if they may. */
  deployRefusal?: Refusal;
  /** How many objects the source declares. */
  objectCount: number;
  /** `withheld`: RBAC keeps the object from being read. */
  notCompared: Array<{
    resource: ResourceRef;
    field?: string;
    reason: string;
    withheld?: boolean;
  }>;
  /** Undeclared fields that controllers own. They are not drift. */
  ownedByOthers: Array<{
    resource: ResourceRef;
    field: string;
    manager: string;
  }>;
  /** Differences that an admin's ignore rule hides, with the rule's reason. */
  ignored: Array<Difference & { reason: string }>;
  /** Objects, or fields of them, that two tools or two entities claim. They leave `sync` alone. */
  conflicts?: Array<{
    resource: ResourceRef;
    field?: string;
    owners: string[];
  }>;
  /** Set when a tool in the cluster deploys the target. */
  deployer?: Deployer;
  /** Files of the source that are not manifests. */
  skippedFiles: Array<{ file: string; reason: string }>;
}

/**
 * One of a target's several sources.
 *
 * @public
 */
export interface SourceRevision {
  repository: string;
  /** The branch, tag or range that a Git source follows; `HEAD` for the default branch. */
  ref?: string;
  /** The commit or the chart's version that was compared. */
  revision?: string;
  revisionUrl?: string;
  deployedRevision?: string;
}

/**
 * What Argo CD or Flux itself says about a target.
 *
 * @public
 */
export interface Deployer {
  /** Such as `Argo CD`. */
  name: string;
  /** Such as `Application argocd/web`. */
  object: string;
  /** That object, with the cluster or the Argo CD instance that has it. */
  resource?: ResourceRef & { cluster?: string; instance?: string };
  /** Other entities have a share of its objects. */
  shared?: boolean;
  url?: string;
  /** Its own verdicts, in its own words. */
  sync?: string;
  health?: string;
  lastSync?: LastSync;
  /** Such as self-heal and prune. */
  settings: Array<{ name: string; value: string }>;
  /** Why it may call the target in sync while there are findings. Shown only then. */
  blindSpots?: string;
  /** `broad` marks a rule that hides a whole spec or object. */
  ignoreRules: Array<{ description: string; broad: boolean }>;
}

/**
 * A deployer's last attempt to deploy.
 *
 * @public
 */
export interface LastSync {
  /** Such as `Running`, `Succeeded`, `Failed` or `Error`. */
  phase: string;
  message: string;
  /** When it ended, or else when it began. */
  at: string;
  /** Who asked, as the deployer names them. */
  by?: string;
}

/** @public */
export interface EntitySummary {
  entityRef: string;
  /** The owner's entity ref, from the catalog. */
  owner?: string;
  sync: SyncStatus;
  /** Absent when no object has a health. */
  health?: HealthStatus;
  culprit?: HealthCulprit;
  /** The oldest check among the targets. */
  checkedAt?: string;
  findingCount: number;
}

/** @public */
export interface EntityStatus extends EntitySummary {
  /** False when the entity names no target. */
  configured: boolean;
  targets: Target[];
  findings: Finding[];
  /** The newest lost hotfixes that nobody has dismissed, and that the cluster lacks. */
  lostHotfixes?: Change[];
  /** Every pending and approved exception, then the latest closed ones. */
  exceptions: DriftException[];
  /** Why the caller may not request an exception; absent if they may. */
  requestRefusal?: string;
  /** The longest that an exception may last, in milliseconds. */
  maxExceptionDurationMs: number;
  maxPauseDurationMs?: number;
  /** Why the caller may not break glass; absent if they may. */
  breakGlassRefusal?: string;
  recurring?: RecurringFinding[];
  /** How many of `recurring` did not fit beside a sample of the findings. */
  recurringLeftOut?: number;
  /** Whether the caller may record a follow-up note. */
  mayNote?: boolean;
  /** Set while an admin has stopped all writing. */
  writesStopped?: WriteSwitch['stopped'];
  /** Why the caller may not undo a write; absent if they may. */
  undoRefusal?: string;
}

/**
 * The caller, as Drift sees them.
 *
 * @public
 */
export interface Viewer {
  /** The user, their groups and those groups' parents. */
  identities: string[];
  /** What the overview calls "My teams": the user's own groups, and the user if they own something. */
  teams: string[];
  isAdmin: boolean;
}

/**
 * One page of a list. Pass `nextCursor` as `cursor` for the next.
 *
 * @public
 */
export interface Page<Item> {
  items: Item[];
  nextCursor?: string;
}
