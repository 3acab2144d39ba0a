import type {
  Actor,
  JournalEntry,
  RecurringFinding,
} from 'backstage-plugin-drift-common';
import {
  ago,
  DAY,
  DEVELOPER,
  finding,
  fromNow,
  journalEntry,
  MINUTE,
  status,
  target,
  TEAM_LEAD,
} from './builders';

const actor: Actor = {
  username: 'oidc:developer',
  userRef: DEVELOPER,
  client: 'kubectl/v1.34.1',
  at: ago(12 * MINUTE),
};

const uncertainActor: Actor = {
  ...actor,
  impersonatedUser: 'cluster-admin',
  uncertain: {
    reason: 'Two calls came in the same second.',
    others: ['oidc:team-lead'],
  },
};

export const recurring: RecurringFinding = {
  ...finding({
    id: 'paused',
    field: 'spec.paused',
    desired: false,
    live: true,
  }),
  recurrence: {
    count: 7,
    since: ago(2 * DAY),
    lastAt: ago(30 * MINUTE),
    writers: ['night-job', 'argocd-controller'],
  },
  note: {
    by: TEAM_LEAD,
    at: ago(DAY),
    text: 'The night job is being retired.',
  },
};

/** An incident: who did what, a commit that waits, a pause and a budget that has run out. */
export const incident = status({
  mayNote: true,
  recurring: [recurring],
  findings: [
    finding({ actor }),
    finding({
      id: 'ready',
      field: 'spec.minReadySeconds',
      actor: uncertainActor,
    }),
    finding({
      id: 'limit',
      field: 'spec.revisionHistoryLimit',
      cause: 'git-change',
      commit: {
        id: '9b1c2d3e4f',
        author: 'team-lead',
        at: ago(20 * MINUTE),
        subject: 'Keep fewer revisions',
        url: 'https://git.example.com/shop/web/commit/9b1c2d3e4f',
      },
    }),
  ],
  targets: [
    target({
      sync: 'OutOfSync',
      pause: { exceptionId: 'incident', until: fromNow(90 * MINUTE) },
      overBudget: { since: ago(2 * DAY), budgetMs: DAY },
    }),
  ],
});

export const incidentJournal: JournalEntry[] = [
  journalEntry({
    id: 'lost',
    type: 'finding.resolved',
    resolution: 'overwritten',
    resolvedBy: 'argocd-controller',
    findings: [finding({ id: 'image', field: 'image' })],
    lost: finding({ field: 'image', desired: 'web:1.4', live: 'web:hotfix' }),
  }),
  journalEntry({ id: 'doubted', actor: DEVELOPER, changedBy: uncertainActor }),
];
