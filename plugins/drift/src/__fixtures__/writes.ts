import type {
  Adoption,
  Finding,
  RevertResult,
  RevertStep,
  SyncResult,
} from 'backstage-plugin-drift-common';
import {
  ago,
  DAY,
  DEVELOPER,
  exception,
  finding,
  fromNow,
  journalEntry,
  MINUTE,
  resource,
  status,
  target,
  TEAM_LEAD,
} from './builders';
import { deployedByArgo } from './deployed';

const wholeObject = (type: Finding['type'], name: string) =>
  finding({
    id: name,
    type,
    resource: resource('ConfigMap', name),
    path: [],
    field: '',
    desired: undefined,
    live: undefined,
  });

const ACTIONS: Partial<Record<Finding['type'], RevertStep['action']>> = {
  missing: 'create',
  extraneous: 'delete',
  unmanaged: 'delete',
};

export const pullRequest = {
  url: 'https://git.example.com/shop/web/pulls/12',
  number: 12,
  openedBy: DEVELOPER,
  openedAt: ago(5 * MINUTE),
};

export const stopped = {
  by: TEAM_LEAD,
  at: ago(3 * MINUTE),
  reason: 'The cluster is being upgraded.',
};

export const noWriteScope = {
  message: 'No scope lets Drift write to namespace web in cluster production.',
  suggestedConfig: 'drift:\n  scopes:\n    - namespaces: [web]',
};

export const healing = status({
  targets: [
    target({ sync: 'OutOfSync', selfHeal: { mode: 'heal', prune: false } }),
  ],
  findings: [
    finding({ notHealedBecause: 'A request for an exception is pending.' }),
    finding({ id: 'history', field: 'spec.revisionHistoryLimit', pullRequest }),
    wholeObject('missing', 'settings'),
    wholeObject('extraneous', 'old-flags'),
    wholeObject('extraneous', 'old-routes'),
  ],
});

export const readOnly = status({
  targets: [
    target({ sync: 'OutOfSync', selfHeal: { mode: 'notify', prune: false } }),
  ],
  findings: [
    finding({
      revertRefusal: noWriteScope,
      adoptRefusal: { message: 'Only the owning team may adopt it.' },
    }),
  ],
});

export const notEnforced = {
  ...deployedByArgo,
  findings: [
    finding({ exceptionId: 'sale' }),
    finding({
      id: 'added',
      type: 'added',
      field: 'spec.paused',
      desired: undefined,
      live: true,
    }),
  ],
  exceptions: [
    exception({
      state: 'approved',
      decidedBy: TEAM_LEAD,
      decidedAt: ago(MINUTE),
      enforcement: {
        enforced: false,
        message: 'Not enforced: No scope lets Drift hold the deployer.',
        snippet:
          'spec:\n  ignoreDifferences:\n    - kind: Deployment\n      jsonPointers: [/spec/replicas]',
      },
    }),
  ],
};

const write = {
  id: 'write-1',
  action: 'update' as const,
  resource: resource('Deployment'),
};

export const writesJournal = [
  journalEntry({
    id: 'proposed',
    type: 'write.proposed',
    actor: DEVELOPER,
    pullRequestUrl: pullRequest.url,
  }),
  journalEntry({
    id: 'healed',
    type: 'write.healed',
    actor: 'plugin:drift',
    write: { ...write, undoableUntil: fromNow(7 * DAY) },
  }),
  journalEntry({
    id: 'reverted',
    type: 'write.reverted',
    actor: DEVELOPER,
    write: { ...write, id: 'write-0' },
  }),
  journalEntry({
    id: 'synced',
    type: 'write.synced',
    actor: DEVELOPER,
    findings: [],
    write: { ...write, resource: resource('Application') },
  }),
];

/** A dry run with a step for each finding. */
export function revertPreview(findings: Finding[]): RevertResult {
  return {
    dryRun: true,
    previewId: 'preview-1',
    revision: target().revision,
    steps: findings.map(one => ({
      action: ACTIONS[one.type] ?? 'update',
      resource: one.resource,
      findings: [one],
    })),
    skipped: [],
  };
}

export function syncPreview(findings: Finding[]): SyncResult {
  return {
    dryRun: true,
    previewId: 'preview-1',
    deployer: 'Application argocd/web',
    revision: target().revision,
    changes: findings.filter(({ type }) => type === 'changed'),
    remaining: findings.filter(({ type }) => type !== 'changed'),
    notes: ['Secret web/web could not be compared.'],
  };
}

export const adoption: Adoption = {
  dryRun: true,
  repository: 'https://git.example.com/shop/web',
  branch: 'main',
  verified: true,
  patch: [
    '--- a/deploy/deployment.yaml',
    '+++ b/deploy/deployment.yaml',
    '@@ -5,3 +5,3 @@',
    ' spec:',
    '-  replicas: 2',
    '+  replicas: 5',
    '   selector:',
    '',
  ].join('\n'),
};
