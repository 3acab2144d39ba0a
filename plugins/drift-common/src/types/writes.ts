import type { Difference, PullRequest, Refusal, ResourceRef } from './findings';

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
  /**
   * The edit as a unified diff for `git apply`; or, if not `verified`, YAML to start from. A verified
   * edit has none if the diff would show a line that may hold a secret.
   */
  patch?: string;
  /** A render with the edit lacks the finding, and differs in nothing else. */
  verified: boolean;
  /** The findings that a verified edit ends: the one asked for, and the others that go with it. */
  adopts?: Array<Pick<Difference, 'resource' | 'field'>>;
  /** What to know before merging, such as a `${VARIABLE}` that the edit replaces. */
  warnings?: string[];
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
  /** What its hold keeps from the deployer. */
  reach?: HoldReach;
  /** Its hold has yet to take effect. */
  pending?: boolean;
  /** Such as `Not paused: …`, with the cause. */
  message: string;
  /** YAML to commit, which would enforce it. */
  snippet?: string;
}

/**
 * How much a hold keeps from the deployer.
 *
 * @public
 */
export type HoldReach = 'fields' | 'objects' | 'deployment';
