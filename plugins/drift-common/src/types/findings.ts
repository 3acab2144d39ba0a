/** @public */
export interface ResourceRef {
  apiVersion: string;
  kind: string;
  /** Absent for cluster-scoped kinds. */
  namespace?: string;
  name: string;
}

/**
 * Field names, list indexes, and the keys of list items such as `{ name: 'app' }`.
 *
 * @public
 */
export type FieldPath = ReadonlyArray<
  string | number | Record<string, string | number | boolean>
>;

/**
 * A field or a whole object that differs from Git.
 *
 * @public
 */
export interface Difference {
  /** `changed`, `added` and `removed` describe a field; the others an object. */
  type:
    'changed' | 'added' | 'removed' | 'missing' | 'extraneous' | 'unmanaged';
  cause: 'live-edit' | 'git-change' | 'controller' | 'unknown';
  resource: ResourceRef;
  /** Empty for a whole object. */
  path: FieldPath;
  /** The path as text, such as `spec.containers[name=app].image`. */
  field: string;
  /** Integers beyond 2^53 are decimal strings, here and in `live`. */
  desired?: unknown;
  live?: unknown;
  /** What the cluster would use for a field that Git leaves out. */
  default?: unknown;
  /** Sensitive parts of the values were replaced by `(hidden)`. */
  masked?: boolean;
  /** The field manager: a name that the client chose, not a person. */
  manager?: string;
  /** When that manager last wrote to the object. */
  writtenAt?: string;
  /** An explanation, where the values do not speak for themselves. */
  detail?: string;
}

/**
 * An unmanaged object that no entity answers for.
 *
 * @public
 */
export interface UnassignedObject extends Difference {
  cluster: string;
}

/** @public */
export interface Finding extends Difference {
  /** Stable while the same field of the same object differs. */
  id: string;
  /** The name of the target that it belongs to. */
  target: string;
  firstSeenAt: string;
  /** The approved exception in force for the current live value. */
  exceptionId?: string;
  /** The request for the current live value that awaits a decision. */
  pendingExceptionId?: string;
}
