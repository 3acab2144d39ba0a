import { parseApplication } from './application';
import { findOverrides } from './overrides';

const source = {
  repoURL: 'https://example.com/web',
  helm: { values: 'a: 1', parameters: [{ name: 'b', value: '2' }] },
};
const HELM = {
  'f:source': { 'f:helm': { 'f:values': {}, 'f:parameters': {} } },
};
const LIST = { 'f:sources': {} };

function overridden(manager, fields, applied?) {
  const specOf = one =>
    fields === LIST ? { sources: [one] } : { source: one };
  const annotations = applied && {
    'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify({
      spec: specOf(applied),
    }),
  };
  const managedFields = [{ manager, fieldsV1: { 'f:spec': fields } }];
  return findOverrides(
    parseApplication({
      metadata: {
        name: 'web',
        namespace: 'argocd',
        annotations,
        managedFields,
      },
      spec: { destination: {}, ...specOf(source) },
    }),
  ).map(({ type, field }) => `${type} ${field.split('.helm.')[1]}`);
}

it('finds what a person set, and not what was deployed', () => {
  expect(overridden('kubectl-edit', HELM)).toEqual([
    'added parameters[name=b]',
    'added values',
  ]);
  for (const manager of ['argocd-controller', 'kubectl-create', 'Terraform'])
    expect(overridden(manager, HELM)).toEqual([]);
});

it('leaves out what the Application was applied with', () => {
  expect(overridden('argocd-server', LIST, source)).toEqual([]);
  expect(
    overridden('argocd-server', LIST, {
      helm: { ...source.helm, values: 'a: 0' },
    }),
  ).toEqual(['changed values']);
});

it('finds what was removed, but for what was empty', () => {
  const parameters = [...source.helm.parameters, { name: 'c', value: '3' }];
  const helm = { ...source.helm, parameters, valuesObject: {} };
  expect(overridden('kubectl-client-side-apply', HELM, { helm })).toEqual([
    'removed parameters[name=c]',
  ]);
});

it('counts only parameters where one writer owns all of a source', () => {
  for (const fields of [LIST, { ...HELM, 'f:project': {} }])
    expect(overridden('argocd-server', fields)).toEqual([
      'added parameters[name=b]',
    ]);
});
