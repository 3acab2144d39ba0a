import { assessHealth } from '../health';
import {
  conditions,
  minutesAgo,
  now,
  object,
} from '../health/__testUtils__/objects';
import { ifCurrent } from '../health/reportedHealth';
import { parseApplication } from './application';
import { readHealthScripts, withArgoHealth } from './health';

it("reads both forms of argocd-cm's checks, a kind's own key first", () => {
  expect(
    readHealthScripts({
      'resource.customizations':
        '"*.example.com/*": {health.lua: older}\nPod: {actions: x}',
      'resource.customizations.health.example.com_Queue': 'own',
      'resource.customizations.health.Service': 'core',
      'resource.customizations.useOpenLibs.Service': 'true',
    }),
  ).toMatchObject([
    { kinds: 'example.com/Queue', lua: 'own' },
    { kinds: 'Service', lua: 'core' },
    { kinds: '*.example.com/*', lua: 'older' },
  ]);
});

async function judge(
  groupKind,
  status,
  verdict,
  { writtenAt = minutesAgo(2), node = {} } = {},
) {
  const [group, kind] = groupKind.split('/');
  const entry = {
    group,
    kind,
    namespace: 'web',
    name: 'a',
    health: { status: verdict },
  };
  const app = parseApplication({
    metadata: { name: 'web', namespace: 'argocd' },
    spec: { destination: { namespace: 'web' } },
    status: {
      reconciledAt: minutesAgo(1),
      resourceHealthSource: node.resourceVersion && 'appTree',
      resources: [entry],
    },
  });
  const api = { listTreeNodes: async () => [{ ...entry, ...node }] };
  const [{ reportedHealth }] = await withArgoHealth(
    [{ manifest: object(groupKind) }],
    app,
    { api },
  );
  const metadata = {
    resourceVersion: '7',
    managedFields: [{ time: writtenAt }],
  };
  const live = object(groupKind, { metadata, status });
  return assessHealth(live, { now, reported: ifCurrent(reportedHealth, live) })
    .status;
}

it.each([
  ['Healthy', {}],
  ['Degraded', { writtenAt: minutesAgo(1) }],
  ['Degraded', { writtenAt: minutesAgo(0) }],
  ['Healthy', { node: { resourceVersion: '7' } }],
  ['Degraded', { node: { resourceVersion: '6' } }],
])(
  "counts Argo CD's verdict only on the present state: %s with %j",
  async (expected, state) => {
    expect(
      await judge(
        'example.com/Queue',
        conditions('Ready=False'),
        'Healthy',
        state,
      ),
    ).toBe(expected);
  },
);

it.each([
  ['Failed=True', 'Healthy', 'Degraded'],
  ['Complete=True', 'Degraded', 'Degraded'],
  ['Complete=True', 'Missing', 'Healthy'],
])(
  'reads a Job with %s that Argo CD calls %s as %s',
  async (text, verdict, expected) => {
    expect(await judge('batch/Job', conditions(text), verdict)).toBe(expected);
  },
);
