import { handsOver, mayHandOver, whyBroad } from './handOver';

const rule = {
  target: 'default',
  manager: 'tuner',
  kind: 'Deployment',
  namespace: 'web',
  name: 'web',
  path: 'spec.template.spec.containers[*].resources',
};
const finding = {
  target: 'default',
  manager: 'tuner',
  resource: { kind: 'Deployment', namespace: 'web', name: 'web' },
  field: 'spec.template.spec.containers[name=app].resources.limits.cpu',
};
const elsewhere = resource => ({
  resource: { ...finding.resource, ...resource },
});

it.each([
  [true, {}, {}],
  [true, { path: 'spec["template"].spec' }, {}],
  [true, { name: 'w*', path: undefined }, {}],
  [true, { path: 'data[*]' }, { field: 'data.plain' }],
  [true, { path: 'data["a.b]"]' }, { field: 'data["a.b]"]' }],
  [true, {}, elsewhere({ namespace: undefined })],
  [false, {}, { manager: 'kubectl-edit' }],
  [false, {}, { manager: undefined }],
  [false, {}, { target: 'production' }],
  [false, {}, elsewhere({ name: 'web-2' })],
  [false, {}, elsewhere({ namespace: 'other' })],
  [false, {}, elsewhere({ kind: 'StatefulSet' })],
  [false, {}, { field: 'spec.template.spec.containers[name=app]' }],
  [false, {}, { field: 'spec.template.spec.containers[name=app].image' }],
  [false, { path: 'data.size' }, { field: 'data.sizeLimit' }],
  [false, { path: undefined }, { field: '' }],
  [
    false,
    { kind: 'Namespace', name: 'prod' },
    { resource: { apiVersion: 'v1', kind: 'Namespace', name: 'prod' } },
  ],
])('gives %s for the rule %j and the finding %j', (covered, ruled, found) => {
  expect(handsOver({ ...rule, ...ruled }, { ...finding, ...found })).toBe(
    covered,
  );
});

it.each([
  [false, {}],
  [false, { path: 'spec.replicas' }],
  [false, { path: 'webhooks[*].clientConfig.caBundle' }],
  [true, { name: undefined }],
  [true, { name: 'w*' }],
  [true, { path: undefined }],
  [true, { path: 'spec' }],
  [true, { path: 'data[*]' }],
  [true, { path: '[*][*][*]' }],
  [true, { path: 'spec["template"].spec[*]' }],
  [true, { path: 'spec.jobTemplate.spec.template' }],
])('needs an admin: %s, for %j', (isBroad, changes) => {
  expect(whyBroad({ ...rule, ...changes }) !== undefined).toBe(isBroad);
});

const person = { userRef: 'user:default/developer' };

it.each([
  [true, {}, undefined],
  [true, { field: 'spec.template.spec.containers[name=app]' }, undefined],
  [true, {}, { username: 'system:serviceaccount:web:tuner' }],
  [true, {}, { ...person, uncertain: {} }],
  [false, {}, person],
  [false, { manager: 'kubectl-edit' }, undefined],
  [false, { field: 'spec.replicas' }, undefined],
  [false, { field: '' }, undefined],
])('may be the controller: %s, for %j by %j', (may, found, actor) => {
  const difference = { ...finding, manager: undefined, ...found };
  expect(mayHandOver(rule, { target: 'default', difference, actor })).toBe(may);
});
