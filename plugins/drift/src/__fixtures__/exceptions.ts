import type { DriftException } from 'backstage-plugin-drift-common';
import { ago, exception, finding, MINUTE, status, TEAM_LEAD } from './builders';

const byController = finding({
  cause: 'controller',
  manager: 'scale-operator',
});

export const halfApproved = exception({
  ticketUrl: 'https://tickets.example.com/SHOP-12',
  allowedActions: ['approve', 'reject'],
  approvals: [{ by: TEAM_LEAD, at: ago(5 * MINUTE), comment: 'Fine by me.' }],
  requirements: [
    {
      policy: 'production',
      approvers: ['group:default/platform'],
      count: 2,
      approvedBy: [TEAM_LEAD],
    },
  ],
});

export const handOver = exception({
  id: 'scaling',
  kind: 'hand-over',
  state: 'approved',
  reason: 'The operator scales by queue length.',
  findings: [byController],
  handOver: {
    target: 'default',
    manager: 'scale-operator',
    kind: 'Deployment',
    name: 'web',
    path: 'spec.replicas',
  },
  decidedBy: TEAM_LEAD,
  mayRenew: true,
});

const brokenGlass = exception({
  id: 'incident',
  kind: 'pause',
  state: 'approved',
  reason: 'Checkout is down.',
  findings: [],
  target: 'default',
  breakGlass: true,
  reviewDueAt: ago(MINUTE),
  mayReview: true,
});

const inbox: DriftException[] = [halfApproved, handOver, brokenGlass];

export const everyKind = status({
  findings: [byController],
  exceptions: inbox,
});
