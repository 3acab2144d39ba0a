import { lostOffers } from './lostOffers';

const APPLY = 'kubectl-client-side-apply';

function refusalToRestore(removedBy, difference) {
  const change = {
    findingId: 'replicas',
    target: 'default',
    resource: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' },
    path: ['spec', 'replicas'],
    endedBy: { manager: removedBy },
  };
  const allow = () => undefined;
  const entity = {
    targets: [{ name: 'default', grant: { toObject: allow } }],
    findings: [{ id: 'replicas', difference }],
  };
  const rules = { ownersRefusal: allow, breakGlassRefusal: allow };
  return lostOffers(change, entity, { rules }).restoreRefusal?.message;
}

it.each([
  { cause: 'live-edit', manager: 'kubectl-edit' },
  { cause: 'unknown', manager: APPLY },
])('does not restore over a newer edit with $manager', difference => {
  expect(refusalToRestore('argocd-controller', difference)).toContain(
    'edited again',
  );
});

it.each([
  ['argocd-controller', { cause: 'git-change', manager: APPLY }],
  ['tuner', { cause: 'controller', manager: 'tuner' }],
  [APPLY, { cause: 'unknown', manager: APPLY }],
])('restores over what %s has left', (removedBy, difference) => {
  expect(refusalToRestore(removedBy, difference)).toBeUndefined();
});
