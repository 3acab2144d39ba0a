import { condition, minutesAgo, now, object } from '../__testUtils__/objects';
import { findPodTrouble } from './podTrouble';

const pod = (status, metadata = {}) =>
  object('Pod', { metadata: { name: 'db-0', ...metadata }, status });
const running = container => ({
  phase: 'Running',
  containerStatuses: [{ image: 'db:2', ready: false, ...container }],
});
const waiting = (reason, message?) => ({
  state: { waiting: { reason, message } },
});
const exited = (reason, exitCode, restartCount) => ({
  restartCount,
  lastState: { terminated: { reason, exitCode } },
});
const unplaced = (message, minutes) => ({
  phase: 'Pending',
  conditions: [
    condition('PodScheduled=False/Unschedulable', {
      message,
      lastTransitionTime: minutesAgo(minutes),
    }),
  ],
});
const crashing = running({
  ...waiting('CrashLoopBackOff'),
  ...exited('OOMKilled', 137, 200),
});
const troubleOf = (...pods) => {
  const trouble = findPodTrouble(pods, now);
  return trouble && `${trouble.status}: ${trouble.message}`;
};

it.each([
  ['Degraded: db-0 crashes (200 restarts, OOMKilled)', crashing],
  [
    'Degraded: db-0 crashes (3 restarts, exit code 2)',
    running(exited('Error', 2, 3)),
  ],
  [
    'Degraded: db-0 cannot start, as the image cannot be pulled (db:2)',
    running(waiting('ImagePullBackOff')),
  ],
  [
    'Degraded: db-0 cannot start (CreateContainerConfigError): secret "db" not found',
    running(waiting('CreateContainerConfigError', 'secret "db" not found')),
  ],
  [
    'Progressing: db-0 cannot start, as no node has room: 3 Insufficient cpu',
    unplaced('3 Insufficient cpu', 1),
  ],
  [
    'Degraded: db-0 cannot start, as no node can take it: untolerated taint',
    unplaced('untolerated taint', 11),
  ],
])('says "%s"', (expected, status) => {
  expect(troubleOf(pod(status))).toBe(expected);
});

it.each([
  ['is starting', pod(running(waiting('ContainerCreating')))],
  ['restarted once', pod(running(exited('Error', 1, 1)))],
  ['has recovered', pod(running({ ...exited('Error', 1, 9), ready: true }))],
  ['is leaving', pod(crashing, { deletionTimestamp: minutesAgo(1) })],
  ['has ended', pod({ ...crashing, phase: 'Failed' })],
])('finds no trouble in a pod that %s', (_, subject) => {
  expect(troubleOf(subject)).toBeUndefined();
});

it('counts the pods in trouble, and names the worst', () => {
  expect(troubleOf(pod(unplaced('', 1), { name: 'db-1' }), pod(crashing))).toBe(
    'Degraded: 2 pods do not work. db-0 crashes (200 restarts, OOMKilled)',
  );
});
