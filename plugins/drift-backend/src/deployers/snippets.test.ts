import { load } from 'js-yaml';
import { argoCdSnippet } from './argocd/snippets';
import { fluxSnippet } from './flux/snippets';

const resource = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };
const specFor = (snippet, kind, path) =>
  load(snippet({ kind, name: 'web' }, { parts: [{ resource, path }] })).spec;

it.each([
  [['spec', 'replicas'], '.spec.replicas', '/spec/replicas'],
  [
    ['metadata', 'labels', 'a.b/c'],
    '.metadata.labels["a.b/c"]',
    '/metadata/labels/a.b~1c',
  ],
  [
    ['containers', { name: 'app' }, 'env', { name: 'A"' }],
    '.containers[]? | select(.name == "app") | .env[]? | select(.name == "A\\"")',
    '/containers',
  ],
  [['hooks', {}, 'ca'], '.hooks[]? | .ca', '/hooks'],
  [['rules', 0, 'host'], '.rules[0].host', '/rules/0/host'],
])('names %j for Argo CD and for Flux', (path, jq, pointer) => {
  expect(
    specFor(argoCdSnippet, 'Application', path).ignoreDifferences[0]
      .jqPathExpressions,
  ).toEqual([jq]);
  expect(specFor(fluxSnippet, 'Kustomization', path).ignore[0].paths).toEqual([
    pointer,
  ]);
  expect(
    specFor(fluxSnippet, 'HelmRelease', path).driftDetection.ignore[0].paths,
  ).toEqual([pointer]);
});
