import { get } from '../../model/json';
import type { Manifest } from '../../model/manifest';
import { findCondition, fromCondition, matchConditions } from '../conditions';
import {
  awaitGeneration,
  awaitPods,
  getNumber,
  secondsSince,
  statusCount,
  wantedReplicas,
} from '../fields';
import { healthy, progressing, suspended, type Health } from '../status';

const DEFAULT_DEADLINE_SECONDS = 600;

export function deploymentHealth(live: Manifest, now: Date): Health {
  if (get(live, 'spec', 'paused') === true) {
    return suspended('The rollout is paused');
  }
  return (
    awaitGeneration(live, statusCount(live, 'observedGeneration')) ??
    matchConditions(live, {
      'ReplicaFailure=True': 'Degraded',
      'Progressing=False': 'Degraded',
    }) ??
    readLastingOutage(live, now) ??
    readRollout(live)
  );
}

/** The controller applies its deadline only to rollouts, not to pods that fail later. */
function readLastingOutage(live: Manifest, now: Date): Health | undefined {
  const outage = findCondition(live, 'Available', 'False');
  const deadline =
    getNumber(live, 'spec', 'progressDeadlineSeconds') ??
    DEFAULT_DEADLINE_SECONDS;
  return findCondition(live, 'Progressing')?.reason ===
    'NewReplicaSetAvailable' &&
    secondsSince(outage?.lastTransitionTime, now) > deadline
    ? fromCondition('Degraded', outage)
    : undefined;
}

/** Reads the replica counters that Deployments and their imitators share. */
export function readRollout(live: Manifest): Health {
  const wanted = wantedReplicas(live);
  const updated = statusCount(live, 'updatedReplicas');
  const old = statusCount(live, 'replicas') - updated;
  const available = statusCount(live, 'availableReplicas');
  return (
    awaitPods(updated, wanted, 'updated') ??
    (old > 0
      ? progressing(`Waiting for old pods to stop: ${old} left`)
      : undefined) ??
    awaitPods(available, wanted, 'available') ??
    healthy(`${available} of ${wanted} pods available`)
  );
}
