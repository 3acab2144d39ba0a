import type { FieldPath } from 'backstage-plugin-drift-common';

export const DAYS = 28;

export interface PastTarget {
  service: string;
  name: string;
  namespace: string;
  team: string;
}

const target = (
  service: string,
  team: string,
  name = 'default',
  namespace = service,
): PastTarget => ({ service, name, namespace, team });

export const TARGETS = {
  checkout: target('checkout', 'storefront', 'production'),
  search: target('search', 'storefront', 'production', 'search-production'),
  staging: target('search', 'storefront', 'staging', 'search-staging'),
  gateway: target('gateway', 'platform'),
  inventory: target('inventory', 'platform'),
  invoices: target('invoices', 'billing'),
  payments: target('payments', 'billing'),
};

/** One field of a service's Deployment, edited and later put right. */
export interface PastEdit {
  target: PastTarget;
  /** In days ago. */
  from: number;
  until: number;
  by: string;
  path: FieldPath;
  desired?: unknown;
  live: unknown;
  exception?: { reason: string; approver: string };
  /** A person who undoes it, or else the pipeline, which overwrites it. */
  undoneBy?: string;
}

const APP: FieldPath = [
  'spec',
  'template',
  'spec',
  'containers',
  { name: 'app' },
];
const replicas = (desired: number, live: number) => ({
  path: ['spec', 'replicas'],
  desired,
  live,
});
const memory = (live: string) => ({
  path: [...APP, 'resources', 'limits', 'memory'],
  desired: '256Mi',
  live,
});
const logLevel = {
  path: [...APP, 'env', { name: 'LOG_LEVEL' }, 'value'],
  desired: 'info',
  live: 'debug',
};
const { checkout, search, staging, gateway, inventory, invoices, payments } =
  TARGETS;

export const EDITS: PastEdit[] = [
  {
    target: gateway,
    from: 27,
    until: 19,
    by: 'platform-admin',
    ...replicas(2, 5),
    undoneBy: 'platform-admin',
  },
  { target: payments, from: 26, until: 22, by: 'outsider', ...logLevel },
  {
    target: invoices,
    from: 25,
    until: 9,
    by: 'outsider',
    ...memory('1Gi'),
    exception: {
      reason: 'The year-end run needs more memory.',
      approver: 'platform-admin',
    },
    undoneBy: 'outsider',
  },
  {
    target: staging,
    from: 23,
    until: 20,
    by: 'developer',
    ...logLevel,
    undoneBy: 'developer',
  },
  { target: search, from: 22, until: 16, by: 'developer', ...memory('512Mi') },
  {
    target: inventory,
    from: 21,
    until: 17,
    by: 'platform-admin',
    ...logLevel,
    undoneBy: 'platform-admin',
  },
  {
    target: checkout,
    from: 18,
    until: 12,
    by: 'developer',
    ...logLevel,
    exception: { reason: 'Tracing the failed orders.', approver: 'team-lead' },
    undoneBy: 'team-lead',
  },
  {
    target: payments,
    from: 13,
    until: 10,
    by: 'outsider',
    ...replicas(2, 6),
    exception: { reason: 'Holiday traffic.', approver: 'platform-admin' },
    undoneBy: 'outsider',
  },
  {
    target: gateway,
    from: 11,
    until: 8,
    by: 'platform-admin',
    ...memory('384Mi'),
  },
  {
    target: staging,
    from: 7,
    until: 4,
    by: 'team-lead',
    ...memory('128Mi'),
    undoneBy: 'developer',
  },
  {
    target: invoices,
    from: 5,
    until: 2,
    by: 'outsider',
    ...logLevel,
    undoneBy: 'outsider',
  },
];
