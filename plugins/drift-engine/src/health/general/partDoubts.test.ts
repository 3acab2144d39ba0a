import { readAnyKind } from './readAnyKind';

const read = status =>
  readAnyKind({
    apiVersion: 'example.com/v1',
    kind: 'Widget',
    metadata: { name: 'web' },
    status: { conditions: [{ type: 'Ready', status: 'True' }], ...status },
  });

it.each([
  [
    { members: [{ health: 'Unhealthy' }] },
    'status.members.health is Unhealthy',
  ],
  [{ members: [{ applied: false }] }, 'status.members.applied is false'],
  [
    { storage: { health: 'HEALTH_WARN' } },
    'status.storage.health is HEALTH_WARN',
  ],
  [{ robustness: 'degraded' }, 'status.robustness is degraded'],
  [{ summary: { failedNodes: 2 } }, 'status.summary.failedNodes is 2'],
  [
    { zones: [{ conditions: [{ type: 'Ready', status: 'False' }] }] },
    'status.zones: ',
  ],
])('does not call a Ready object with %j Healthy', (status, message) => {
  expect(read(status)).toEqual({
    status: 'Unknown',
    message: expect.stringContaining(message),
  });
});

it.each([
  { summary: { failedNodes: 0, errors: [] } },
  { history: [{ phase: 'Failed' }] },
  { maxUnavailable: 1 },
  { errors: { total: 0 } },
  { logLevel: 'error' },
  { service: 'error-pages', message: 'timeout 30s' },
  { phase: 'Listening' },
])('finds no doubt in %j', status => {
  expect(read(status).status).toBe('Healthy');
});

it('does not take a sentence for a good state', () => {
  expect(
    read({
      conditions: undefined,
      currentState: 'Another one already exists here',
    }).status,
  ).toBe('Unknown');
});

it.each([
  ['Creating', 'Progressing'],
  ['Listening', 'Healthy'],
])('reads Ready=True with the reason %s as %s', (reason, expected) => {
  const conditions = [{ type: 'Ready', status: 'True', reason }];
  expect(read({ conditions }).status).toBe(expected);
});

it('reads a cordoned object as Suspended', () => {
  expect(read({ state: 'Cordoned' }).status).toBe('Suspended');
});
