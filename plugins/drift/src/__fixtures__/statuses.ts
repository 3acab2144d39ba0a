import type {
  DriftException,
  JournalEntry,
  Target,
  TargetProblem,
} from 'backstage-plugin-drift-common';
import {
  ago,
  DAY,
  DEVELOPER,
  exception,
  finding,
  journalEntry,
  MINUTE,
  resource,
  status,
  target,
  TEAM_LEAD,
} from './builders';
import { manyFindings, variedFindings } from './findings';

function unknown(problem: TargetProblem, overrides: Partial<Target> = {}) {
  return target({ sync: 'Unknown', health: 'Unknown', problem, ...overrides });
}

function awaiting(overrides: Partial<DriftException>, requestRefusal?: string) {
  return status({
    findings: [finding({ pendingExceptionId: 'sale' })],
    exceptions: [exception(overrides)],
    requestRefusal,
  });
}

const neverChecked = { revision: undefined, checkedAt: undefined };
const lastGood = {
  sync: 'Synced',
  health: 'Healthy',
  checkedAt: ago(40 * MINUTE),
} as const;
const unreachable: TargetProblem = {
  type: 'cluster',
  message: 'Cluster "production" is unreachable: connection refused.',
};

export const approved = exception({
  state: 'approved',
  decidedBy: TEAM_LEAD,
  decidedAt: ago(4 * MINUTE),
  decisionComment: 'Agreed for the weekend.',
  allowedActions: ['revoke'],
});

const closed = {
  ...approved,
  requestedAt: ago(9 * DAY),
  decidedAt: ago(8 * DAY),
  closedAt: ago(2 * DAY),
  allowedActions: [],
};

export const statuses = {
  synced: status(),
  partlyCompared: status({
    targets: [
      target({
        notCompared: ['web', 'tls', 'registry'].map(name => ({
          resource: resource('Secret', name),
          reason: 'It is encrypted with SOPS.',
        })),
        ownedByOthers: [
          {
            resource: resource('Deployment'),
            field: 'spec.template.spec.containers[name=proxy]',
            manager: 'mesh-injector',
          },
        ],
        ignored: [{ ...finding(), reason: 'Scaled by the nightly job.' }],
        skippedFiles: [
          { file: 'deploy/values.yaml', reason: 'It has no kind.' },
        ],
      }),
    ],
  }),
  drifted: status({ findings: [finding()] }),
  degraded: status({
    findings: variedFindings,
    targets: [
      target({
        sync: 'OutOfSync',
        health: 'Degraded',
        culprit: {
          resource: resource('Deployment'),
          message: 'The rollout exceeded its deadline.',
        },
      }),
    ],
  }),
  manyFindings: status({ findings: manyFindings(600) }),
  requested: awaiting({
    allowedActions: ['withdraw'],
    decisionRefusal: 'You cannot decide on your own request.',
  }),
  toDecide: awaiting({ allowedActions: ['approve', 'reject'] }),
  outsider: status({
    findings: [finding()],
    requestRefusal: 'Only the owning team or an admin may request one.',
  }),
  excepted: status({
    sync: 'Excepted',
    findings: [finding({ exceptionId: approved.id })],
    exceptions: [
      approved,
      { ...closed, id: 'old', state: 'expired', expiresAt: ago(2 * DAY) },
      {
        ...closed,
        id: 'refused',
        state: 'rejected',
        decisionComment: 'Change it in Git.',
      },
      {
        ...closed,
        id: 'ended',
        state: 'revoked',
        revokedBy: DEVELOPER,
        revokeComment: 'The sale was called off.',
      },
    ],
  }),
  changedSinceApproval: status({
    findings: [finding({ live: 9 })],
    exceptions: [
      {
        ...approved,
        changedFindings: [finding({ live: 9 })],
        changedFindingIds: ['replicas'],
        mayRenew: true,
      },
    ],
  }),
  environments: status({
    findings: [finding({ target: 'production' })],
    targets: [
      target({ name: 'production', sync: 'OutOfSync' }),
      target({ name: 'staging', cluster: 'staging' }),
      unknown(
        {
          type: 'source',
          message: 'preview/service.yaml, line 7: bad indentation.',
        },
        { name: 'preview', cluster: 'staging', lastGood },
      ),
    ],
  }),
  unreachable: status({
    findings: [finding()],
    targets: [
      unknown(unreachable, { lastGood: { ...lastGood, sync: 'OutOfSync' } }),
    ],
  }),
  stale: status({
    targets: [
      unknown(
        { type: 'stale', message: 'No check has finished for 40 minutes.' },
        { lastGood, checkedAt: lastGood.checkedAt },
      ),
    ],
  }),
  pending: status({
    targets: [
      unknown(
        { type: 'pending', message: 'The first check has not finished yet.' },
        neverChecked,
      ),
    ],
  }),
  outOfScope: status({
    targets: [
      unknown(
        {
          type: 'scope',
          message: 'No scope lets this entity read namespace "web".',
          suggestedConfig:
            'drift:\n  scopes:\n    - clusters: [production]\n      namespaces: [web]',
        },
        neverChecked,
      ),
    ],
  }),
  notSetUp: status({ targets: [] }),
};

const { reason, expiresAt } = approved;

export const journal: JournalEntry[] = [
  journalEntry({
    id: 'approved',
    type: 'exception.approved',
    at: ago(4 * MINUTE),
    actor: TEAM_LEAD,
    reason,
    expiresAt,
    comment: approved.decisionComment,
  }),
  journalEntry({
    id: 'requested',
    type: 'exception.requested',
    at: ago(9 * MINUTE),
    actor: DEVELOPER,
    reason,
    expiresAt,
  }),
  journalEntry(),
  ...manyFindings(12).map((item, index) =>
    journalEntry({
      id: item.id,
      type: 'finding.resolved',
      at: ago((index + 1) * DAY),
      findings: [item],
    }),
  ),
];
