import { type Json, get, getString } from '../../model/json';
import type { Manifest } from '../../model/manifest';
import { findCondition } from '../conditions';
import { getNumber, secondsSince, withDetail } from '../fields';
import { type Health, degraded, progressing, worstHealth } from '../status';
import { STUCK_REASON, containersOf } from './pod';

const RESTARTS_OF_A_LOOP = 3;
/** An autoscaler may yet add a node. */
const PATIENCE_FOR_A_NODE_SECONDS = 600;

function describeCrash(container: Json): string | undefined {
  const restarts = getNumber(container, 'restartCount') ?? 0;
  const exit =
    get(container, 'state', 'terminated') ??
    get(container, 'lastState', 'terminated');
  const code = getNumber(exit, 'exitCode');
  // A crash loop is briefly running between crashes.
  const isLooping =
    getString(container, 'state', 'waiting', 'reason') === 'CrashLoopBackOff' ||
    (code && restarts >= RESTARTS_OF_A_LOOP && !get(container, 'ready'));
  if (!isLooping) return undefined;
  const reason = getString(exit, 'reason') ?? 'Error';
  const facts = [
    `${restarts} ${restarts === 1 ? 'restart' : 'restarts'}`,
    reason === 'Error' ? code && `exit code ${code}` : reason,
  ];
  return `crashes (${facts.filter(Boolean).join(', ')})`;
}

function describeStuck(container: Json): string | undefined {
  const waiting = get(container, 'state', 'waiting');
  const reason = getString(waiting, 'reason') ?? '';
  if (!STUCK_REASON.test(reason) || reason === 'CrashLoopBackOff')
    return undefined;
  return withDetail(
    reason.includes('Image')
      ? `cannot start, as the image cannot be pulled (${getString(container, 'image')})`
      : `cannot start (${reason})`,
    getString(waiting, 'message'),
  );
}

function troubleOf(pod: Manifest, now: Date): Health | undefined {
  const { name } = pod.metadata;
  const fault = containersOf(pod)
    .map(container => describeStuck(container) ?? describeCrash(container))
    .find(Boolean);
  if (fault) return degraded(`${name} ${fault}`);

  const unplaced = findCondition(pod, 'PodScheduled', 'False');
  if (unplaced?.reason !== 'Unschedulable') return undefined;
  const isFull = /Insufficient|Too many pods/.test(unplaced.message);
  const message = withDetail(
    `${name} cannot start, as no node ${isFull ? 'has room' : 'can take it'}`,
    unplaced.message,
  );
  return secondsSince(unplaced.lastTransitionTime, now) >
    PATIENCE_FOR_A_NODE_SECONDS
    ? degraded(message)
    : progressing(message);
}

/** What keeps a workload's pods from working. Pods that have ended or are leaving do not count. */
export function findPodTrouble(
  pods: Manifest[],
  now: Date,
): Health | undefined {
  const troubles = pods
    .filter(
      pod =>
        !pod.metadata.deletionTimestamp &&
        !['Failed', 'Succeeded'].includes(
          getString(pod, 'status', 'phase') ?? '',
        ),
    )
    .flatMap(pod => troubleOf(pod, now) ?? []);
  const worst = worstHealth(troubles);
  return worst && troubles.length > 1
    ? {
        ...worst,
        message: `${troubles.length} pods do not work. ${worst.message}`,
      }
    : worst;
}
