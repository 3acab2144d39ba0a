import { load } from 'js-yaml';
import { ignoreSnippet } from './snippets';

const resource = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };
const specFor = (kind, path) =>
  load(ignoreSnippet({ kind, name: 'web' }, { findings: [{ resource, path }] }))
    .spec;

it.each([
  [['spec', 'replicas'], '.spec.replicas', '/spec/replicas'],
  [
    ['metadata', 'labels', 'a.b/c'],
    '.metadata.labels["a.b/c"]',
    '/metadata/labels/a.b~1c',
  ],
  [
    ['containers', { name: 'app' }, 'env', { name: 'A"' }],
    '.containers[] | select(.name == "app") | .env[] | select(.name == "A\\"")',
    '/containers',
  ],
  [['rules', 0, 'host'], '.rules[0].host', '/rules/0/host'],
])('names %j for Argo CD and for Flux', (path, jq, pointer) => {
  expect(
    specFor('Application', path).ignoreDifferences[0].jqPathExpressions,
  ).toEqual([jq]);
  expect(specFor('Kustomization', path).ignore[0].paths).toEqual([pointer]);
  expect(specFor('HelmRelease', path).driftDetection.ignore[0].paths).toEqual([
    pointer,
  ]);
});
