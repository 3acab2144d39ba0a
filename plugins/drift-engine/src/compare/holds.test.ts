import { compareFreeForm } from '../__testUtils__/compareFreeForm';
import { LAST_APPLIED } from '../normalize/quirks';
import { HOLD_MANAGER } from './holds';

const apiVersion = 'argoproj.io/v1alpha1';

function fieldsFound(spec, live, { manager = HOLD_MANAGER, sent = spec } = {}) {
  const annotations = {
    [LAST_APPLIED]: JSON.stringify({ spec: sent }),
    ...live.metadata?.annotations,
  };
  return compareFreeForm(
    { apiVersion, spec },
    { apiVersion, ...live, metadata: { annotations } },
    { kind: 'Application', manager },
  ).findings.map(({ field }) => field);
}

const RULES = { ignoreDifferences: [{ kind: 'Service' }] };
const HELD = {
  spec: { ignoreDifferences: [{ kind: 'Service' }, { kind: 'Deployment' }] },
};

it('takes a hold for no drift, also in a list that Git declares', () => {
  expect(fieldsFound({}, HELD)).toEqual([]);
  expect(fieldsFound(RULES, HELD)).toEqual([]);
});

it("finds the same edit by a person, a change in Git beneath it, and another field under the hold's name", () => {
  expect(fieldsFound(RULES, HELD, { manager: 'kubectl-edit' })).toEqual([
    'spec.ignoreDifferences',
  ]);
  expect(fieldsFound(RULES, HELD, { sent: HELD.spec })).toEqual([
    'spec.ignoreDifferences',
  ]);
  expect(
    fieldsFound({ project: 'shop' }, { spec: { project: 'admin' } }),
  ).toEqual(['spec.project']);
});

it("takes what Argo CD's server does to an Application for no drift", () => {
  const spec = {
    source: { path: 'web', directory: { recurse: false } },
    syncPolicy: { automated: { prune: false } },
  };
  const live = {
    metadata: { annotations: { 'argocd.argoproj.io/refresh': 'hard' } },
    operation: { sync: { revision: 'main' } },
    spec: { source: { path: 'web' }, syncPolicy: { automated: {} } },
  };
  const manager = 'argocd-server';
  expect(fieldsFound(spec, live, { manager })).toEqual([]);
  const manual = { ...live, spec: { source: { path: 'web' } } };
  expect(fieldsFound(spec, manual, { manager })).toEqual([
    'spec.syncPolicy.automated',
  ]);
});
