import {
  condition,
  conditions,
  healthOf,
  minutesAgo,
} from '../__testUtils__/objects';

const widget = (status, fields = {}) =>
  healthOf('example.com/Widget', { status, ...fields });

it.each([
  ['Healthy', 'Ready=True'],
  ['Healthy', 'Ready=True Active=False Degraded=False'],
  ['Healthy', 'Ready=True FailureDomainsReady=True'],
  ['Healthy', 'Available=True Progressing=True/NewReplicaSetAvailable'],
  ['Healthy', 'Ready=False Ready=True'],
  ['Healthy', 'Ready=True NoDiskPressure=True NoDataConflict=True'],
  ['Unknown', 'Ready=True NoDiskPressure=False'],
  ['Degraded', 'Ready=True NoSuchKeyError=True'],
  ['Progressing', 'Ready=Unknown'],
  ['Progressing', 'Ready=False/Creating Synced=True'],
  ['Progressing', 'Ready=False Reconciling=True'],
  ['Progressing', 'Available=True Progressing=True/ReplicaSetUpdated'],
  ['Progressing', 'Complete=False'],
  ['Unknown', 'Registered=True'],
  ['Suspended', 'Ready=True Synced=False/ReconcilePaused'],
  ['Degraded', 'Ready=False'],
  ['Degraded', 'NotReady=True'],
  ['Degraded', 'Ready=True Synced=False'],
  ['Degraded', 'Ready=True Degraded=True'],
  ['Degraded', 'Ready=True LastOperation=False/ApplyFailure'],
  ['Degraded', 'Ready=False/Creating ACK.Terminal=True'],
  ['Degraded', 'Available=True Progressing=False/ProgressDeadlineExceeded'],
  ['Unknown', 'Ready=True/ProbeFailed'],
  ['Unknown', 'Initialized=True'],
  ['Unknown', 'Purple=True'],
  ['Unknown', 'Ready=True Connected=False'],
  ['Unknown', 'Ready=True Degraded=Unknown'],
  ['Healthy', 'Ready=True Drifted=False Quorum=True UpgradeAvailable=False'],
])('is %s with the conditions %s', (expected, texts) => {
  expect(widget(conditions(...texts.split(' ')))).toMatch(`${expected}: `);
});

it.each([
  ['Healthy: status.phase is Running', { phase: 'Running' }],
  ['Healthy: status is Ready', 'Ready'],
  ['Healthy: Ready', { phase: 'Purple', ...conditions('Ready=True') }],
  ['Healthy: Ready', { conditions: { Ready: { status: true } } }],
  ['Healthy: status.ready is true', { ready: true, previousState: 'Failed' }],
  [
    'Progressing: 1 of 3 replicas are ready',
    { phase: 'Running', replicas: 3, readyReplicas: 1 },
  ],
  [
    'Degraded: status.state is error: no disk',
    { state: 'error', message: 'no disk' },
  ],
  ['Degraded: status.health is red', { phase: 'Ready', health: 'red' }],
  [
    'Degraded: status.jobStatus.state is FAILED',
    { jobStatus: { state: 'FAILED' } },
  ],
  ['Degraded: no quota', { ready: false, error: { message: 'no quota' } }],
  ['Degraded: Ready is False', { ready: false, ...conditions('Ready=False') }],
  ['Unknown: status.phase is Purple', { phase: 'Purple' }],
  [
    'Unknown: status.readyNodes is 2 of 3',
    { phase: 'Ready', readyNodes: 2, totalNodes: 3 },
  ],
  ['Unknown: status.healthy is 1/3', { phase: 'Ready', healthy: '1/3' }],
  [
    'Unknown: status.parts.cache is Failed',
    { phase: 'Ready', parts: { cache: 'Failed' } },
  ],
  [
    'Healthy: status.phase is Ready',
    { phase: 'Ready', readyNodes: 3, totalNodes: 3, totalDisks: 6 },
  ],
  ['Unknown: status.phase is Listening', { phase: 'Listening' }],
  [
    'Unknown: status.failedZones is not empty',
    { phase: 'Ready', failedZones: ['b'] },
  ],
  ['Degraded: status.pass is false', { state: 'Completed', pass: false }],
  ['Degraded: no such host', { errMsg: 'no such host' }],
  ['Degraded: status.state is LimitReached', { state: 'LimitReached' }],
  ['Degraded: status.compliant is NonCompliant', { compliant: 'NonCompliant' }],
  ['Healthy: status.state is AtLatestKnown', { state: 'AtLatestKnown' }],
  [
    'Progressing: 1 of 2 replicas are ready',
    { desiredNumberScheduled: 2, numberReady: 1 },
  ],
  [
    'Healthy: status.phase is Done: 3 pods succeeded, 0 pods failed',
    { phase: 'Done', message: '3 pods succeeded, 0 pods failed' },
  ],
  [
    'Healthy: status.phase is Running',
    { phase: 'Running', phaseTimestamps: [{ phase: 'Pending' }] },
  ],
])('says "%s"', (expected, status) => {
  expect(widget(status)).toBe(expected);
});

it('quotes the reason and message of the condition at fault', () => {
  const fault = condition('Ready=False/LoginFailed', { message: 'bad token' });
  expect(widget({ conditions: [fault] })).toBe(
    'Degraded: Ready is False (LoginFailed): bad token',
  );
});

it.each([
  ['Ready=True', 'Healthy'],
  ['Ready=True/ErrorPagesDeployed', 'Healthy'],
  ['Ready=True/NoError', 'Healthy'],
  ['Ready=True/ReconcileError', 'Unknown'],
  ['Ready=False', 'Degraded'],
  ['Ready=False/Migrating', 'Progressing'],
])('reads %s as %s whatever the messages say', (text, expected) => {
  for (const message of [
    'Deployed error-pages',
    'timeout 30s',
    'Waiting',
    'All is ready',
  ])
    expect(
      widget({ message, conditions: [condition(text, { message })] }),
    ).toMatch(`${expected}: `);
});

it('does not read a failure into a name that a state quotes', () => {
  expect(
    widget({
      status: 'Deployed error-pages',
      conditions: [condition('Ready=True')],
    }),
  ).toMatch('Healthy: ');
});

it.each([
  [
    'example.com/rollout-state',
    'failed',
    'Unknown: The label example.com/rollout-state is failed',
  ],
  ['example.com/status', 'healthy', 'Healthy: status.phase is Ready'],
  ['example.com/queue', 'failed-orders', 'Healthy: status.phase is Ready'],
])('reads the label %s=%s', (key, value, expected) => {
  const metadata = { labels: { [key]: value } };
  expect(widget({ phase: 'Ready' }, { metadata })).toBe(expected);
});

describe('a status that only wraps its parts', () => {
  const admitted = conditions('Admitted=True');

  it.each([
    ['Healthy: status.routers: Admitted', { routers: [admitted, admitted] }],
    [
      'Degraded: status.routers: Admitted is False',
      { routers: [admitted, conditions('Admitted=False')] },
    ],
    [
      'Degraded: status.reports.east.state is Rejected',
      { reports: { east: { state: 'Rejected' } } },
    ],
    [
      'Progressing: status.run.status is waiting',
      { run: { status: 'waiting' } },
    ],
  ])('says "%s"', (expected, status) => {
    expect(widget(status)).toBe(expected);
  });

  it.each([
    { routers: [admitted, { host: 'silent' }] },
    { certificate: { state: 'Ready' }, server: { host: 'silent' } },
    { lastOperation: { state: 'Succeeded' } },
    { history: [{ phase: 'Succeeded' }] },
  ])('takes no part of %j for the whole', status => {
    expect(widget(status)).toMatch(/^Unknown/);
  });
});

it('takes the newest of repeated conditions, in any order', () => {
  const newer = condition('Ready=False', { lastTransitionTime: minutesAgo(1) });
  const older = condition('Ready=True', { lastTransitionTime: minutesAgo(2) });
  expect(widget({ conditions: [newer, older] })).toMatch(/^Degraded/);
});

it('reads Running as unfinished for a one-off task', () => {
  expect(
    healthOf('example.com/Backup', { status: { phase: 'Running' } }),
  ).toMatch(/^Progressing/);
});

it.each([
  { spec: { suspend: true } },
  { spec: { updateStrategy: { rollingUpdate: { paused: true } } } },
  { metadata: { annotations: { 'crossplane.io/paused': 'true' } } },
])('is suspended by %j', fields => {
  expect(widget({ phase: 'Ready' }, fields)).toMatch(/^Suspended/);
});

describe('generations', () => {
  const edited = { metadata: { generation: 2 } };
  const waiting = 'Progressing: Waiting for the controller to see generation 2';
  const stale = text => condition(text, { observedGeneration: 1 });

  it('does not trust a good status of an older spec', () => {
    expect(widget({ observedGeneration: 1, phase: 'Ready' }, edited)).toBe(
      waiting,
    );
    expect(widget({ conditions: [stale('Ready=True')] }, edited)).toBe(waiting);
  });

  it('keeps a failure unless the condition itself is old', () => {
    expect(widget({ observedGeneration: 1, phase: 'Failed' }, edited)).toMatch(
      /^Degraded/,
    );
    expect(widget({ conditions: [stale('Ready=False')] }, edited)).toBe(
      waiting,
    );
  });

  it('overlooks an old step beside a current summary', () => {
    expect(
      widget(
        { conditions: [stale('Installed=True'), condition('Ready=True')] },
        edited,
      ),
    ).toBe('Healthy: Ready');
  });
});

describe('the Gateway API', () => {
  const parent = (name, text, observedGeneration = 2) => ({
    parentRef: { name },
    conditions: [condition(text, { observedGeneration })],
  });
  const route = (...parents) =>
    healthOf('gateway.networking.k8s.io/HTTPRoute', {
      metadata: { generation: 2 },
      spec: { parentRefs: [{ name: 'inner' }, { name: 'outer' }] },
      status: { parents },
    });
  const accepted = parent('inner', 'Accepted=True');

  it('names the parent that refuses a route', () => {
    expect(route(accepted, parent('outer', 'Accepted=False'))).toBe(
      'Degraded: Parent outer: Accepted is False',
    );
  });

  it('doubts a parent that has not said whether it accepts', () => {
    expect(route(accepted, parent('outer', 'Purple=True'))).toMatch(
      /^Unknown: Parent outer/,
    );
  });

  it('waits for a parent that lags, but not for one that was dropped', () => {
    expect(route(accepted, parent('outer', 'Accepted=True', 1))).toMatch(
      /^Progressing/,
    );
    expect(route(accepted, parent('gone', 'Accepted=False', 1))).toMatch(
      /^Healthy/,
    );
  });

  it('sees a faulty listener of a programmed gateway', () => {
    const listeners = [{ name: 'tls', ...conditions('Conflicted=True') }];
    const status = { ...conditions('Programmed=True'), listeners };
    expect(healthOf('gateway.networking.k8s.io/Gateway', { status })).toBe(
      'Degraded: Listener tls: Conflicted',
    );
  });
});
