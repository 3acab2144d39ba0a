import type { Difference, ResourceRef } from './findings';

/**
 * Why an action is not available.
 *
 * @public
 */
export interface Refusal {
  message: string;
  /** App config, as YAML, that would allow it. */
  suggestedConfig?: string;
}

/**
 * The body of `POST findings/{id}/revert`. The answer is a `RevertResult`; or 403 outside the
 * write scope, 409 if the object has changed, 422 if it cannot be reverted, 423 while writes are stopped.
 *
 * @public
 */
export interface RevertRequest {
  /** Asks the API server what would happen, and changes nothing. */
  dryRun?: boolean;
  /** Refuses if an object, or Git, has changed since that preview. A new status is no change. */
  previewId?: string;
  /** Refuses unless the object has exactly this version. */
  resourceVersion?: string;
  /** The findings whose objects may be deleted. */
  confirmDeletions?: string[];
}

/**
 * The body of `POST ENTITY/revert`. What cannot be reverted, or is not confirmed, is skipped.
 *
 * @public
 */
export interface TargetRevertRequest extends Omit<
  RevertRequest,
  'resourceVersion'
> {
  target: string;
  /** Default: every object of the target, but for unmanaged ones. */
  resource?: ResourceRef;
}

/**
 * The body of `POST ENTITY/deploy`, which takes a target that neither Argo CD nor Flux deploys to
 * the newest commit. The answer is a `RevertResult`, with the refusals of a revert.
 *
 * @public
 */
export type DeployRequest = Omit<TargetRevertRequest, 'resource'>;

/**
 * One write to one object.
 *
 * @public
 */
export interface RevertStep {
  action: 'update' | 'create' | 'delete';
  resource: ResourceRef;
  /** Of the object as it was read. */
  resourceVersion?: string;
  /** What the write ends. Each `desired` is the value that is written. */
  findings: Array<Difference & { id: string; target: string }>;
  /** Set once it is made. `POST writes/{id}/undo` undoes it, with the refusals of a revert. */
  writeId?: string;
}

/** @public */
export interface RevertResult {
  dryRun: boolean;
  previewId: string;
  /** Set when there is one step. */
  resourceVersion?: string;
  /** The commit that the values come from, if that is one for all steps. */
  revision?: string;
  /** In the order in which they are made. */
  steps: RevertStep[];
  /** What is left as it is, and why. */
  skipped: Array<{
    finding: Difference & { id: string; target: string };
    reason: string;
  }>;
}

/**
 * The body of `POST ENTITY/sync`, which asks Argo CD or Flux to sync. The answer is a `SyncResult`.
 *
 * @public
 */
export interface SyncRequest {
  target: string;
  dryRun?: boolean;
  previewId?: string;
}

/** @public */
export interface SyncResult {
  dryRun: boolean;
  previewId: string;
  /** Such as `Application argocd/web`. */
  deployer: string;
  revision?: string;
  /** What the controller would change. One with an `exceptionId` loses its accepted value. */
  changes: Array<
    Difference & { id: string; target: string; exceptionId?: string }
  >;
  /** Findings that a sync would leave. */
  remaining: Array<Difference & { id: string; target: string }>;
  /** What else to know, such as objects that could not be compared. */
  notes: string[];
}

/** @public */
export interface PullRequest {
  url: string;
  number: number;
  openedBy: string;
  openedAt: string;
}

/**
 * The answer of `POST findings/{id}/adopt`, whose body is `{dryRun?}`.
 *
 * @public
 */
export interface Adoption {
  dryRun: boolean;
  repository?: string;
  /** The branch that a pull request merges into. */
  branch?: string;
  /** The edit as a unified diff for `git apply`; or, if not `verified`, YAML to start from. */
  patch?: string;
  /** A render with the edit lacks the finding, and differs in nothing else. */
  verified: boolean;
  /** Why no pull request can be opened. */
  refusal?: Refusal;
  /** The one just opened, or already open. */
  pullRequest?: PullRequest;
}

/**
 * The emergency switch: the answer of `GET writes/switch`, and of `POST writes/stop` and
 * `POST writes/allow`, which take `{reason}` from an admin.
 *
 * @public
 */
export interface WriteSwitch {
  stopped?: { by: string; at: string; reason: string };
}

/** @public */
export interface SelfHeal {
  mode: 'notify' | 'heal';
  /** Whether it also deletes extraneous objects. */
  prune: boolean;
  /** In mode `heal`: why nothing is healed at present. */
  offBecause?: string;
}

/**
 * Whether Argo CD or Flux respects an approved exception.
 *
 * @public
 */
export interface Enforcement {
  enforced: boolean;
  /** Such as `Approved, but not enforced: Argo CD will still revert this`. */
  message: string;
  /** YAML to commit, which would enforce it. */
  snippet?: string;
}
