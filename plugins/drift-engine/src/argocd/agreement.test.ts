import { findDisagreement, hasComparedTheSame } from './agreement';
import { parseApplication } from './application';

const source = { repoURL: 'https://example.com/web', path: 'web' };
const destination = { namespace: 'web' };
const SYNC = {
  status: 'Synced',
  revision: 'a',
  comparedTo: { source, destination },
};

const application = (status, spec = {}) =>
  parseApplication({
    metadata: { name: 'web', namespace: 'argocd' },
    spec: { source, destination, ...spec },
    status: { sync: SYNC, ...status },
  });

it.each([
  [true, {}, {}],
  [true, {}, { source: { ...source, directory: { recurse: false } } }],
  [false, {}, { source: { ...source, path: 'other' } }],
  [false, {}, { destination: { namespace: 'other' } }],
  [false, { sync: { ...SYNC, revision: 'older' } }, {}],
  [false, { sync: { ...SYNC, status: 'Unknown' } }, {}],
  [false, { operationState: { phase: 'Running' } }, {}],
])(
  "relies on Argo CD's list (%s) with the status %j and the spec %j",
  (expected, status, spec) => {
    const rendered = { revisions: [{ revision: 'a' }] };
    expect(hasComparedTheSame(application(status, spec), rendered)).toBe(
      expected,
    );
  },
);

const listed = (kind, name, more = {}) => ({
  kind,
  name,
  namespace: 'web',
  status: 'Synced',
  ...more,
});
const declared = (kind, name, more = {}, annotations = {}) => ({
  manifest: { apiVersion: 'v1', kind, metadata: { name, annotations } },
  ...more,
});

it('passes over hooks, leftovers, exclusions and names that vary', () => {
  const resources = [
    listed('Namespace', 'web', { namespace: undefined }),
    listed('Pod', 'ran', { hook: true, status: undefined }),
    listed('ConfigMap', 'old', { requiresPruning: true }),
    listed('Secret', 'web-1'),
  ];
  const objects = [
    declared('Namespace', 'web'),
    declared('Pod', 'test', {}, { 'argocd.argoproj.io/hook': 'Skip' }),
    declared('Endpoints', 'web', { excluded: 'By argocd-cm' }),
    declared('Secret', 'web-2', { excluded: 'Random', hasVaryingName: true }),
  ];
  expect(findDisagreement(application({ resources }), objects)).toBeUndefined();
});

it('names what only one side has', () => {
  const resources = [
    listed('Service', 'web', { namespace: 'other' }),
    listed('ConfigMap', 'old', { requiresPruning: true }),
  ];
  const objects = [declared('Service', 'web'), declared('ConfigMap', 'old')];
  expect(findDisagreement(application({ resources }), objects)).toBe(
    'only Argo CD has Service web; only Drift has Service web, ConfigMap old',
  );
});
