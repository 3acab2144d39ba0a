/** One successful call that changed an object. It holds nothing of the call's body. */
export interface Write {
  auditId: string;
  effect: 'create' | 'update' | 'delete';
  /** Empty for the core group. */
  group: string;
  /** The plural. */
  resource: string;
  subresource?: string;
  /** Empty for a cluster-scoped kind. */
  namespace: string;
  /** Empty for the deletion of a whole collection. */
  name: string;
  username: string;
  impersonatedUser?: string;
  client?: string;
  /** The field manager, where the log gives it. */
  manager?: string;
  /** In ISO 8601, by the API server's clock. */
  startedAt: string;
  at: string;
}

export type ObjectName = Pick<Write, 'group' | 'namespace' | 'name'>;
