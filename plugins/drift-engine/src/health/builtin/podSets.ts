import { getString } from '../../model/json';
import type { Manifest } from '../../model/manifest';
import { matchConditions } from '../conditions';
import {
  awaitGeneration,
  awaitPods,
  getNumber,
  statusCount,
  wantedReplicas,
} from '../fields';
import { healthy, progressing, type Health } from '../status';

function awaitController(live: Manifest): Health | undefined {
  const observed = statusCount(live, 'observedGeneration');
  return observed === 0
    ? progressing('Waiting for the controller to report a status')
    : awaitGeneration(live, observed);
}

function readCount(count: number, wanted: number, state: string): Health {
  return (
    awaitPods(count, wanted, state) ??
    healthy(`${count} of ${wanted} pods ${state}`)
  );
}

/** With `OnDelete`, pods of an old revision stay until a person removes them. */
function rollsByItself(live: Manifest): boolean {
  return getString(live, 'spec', 'updateStrategy', 'type') !== 'OnDelete';
}

export function replicaSetHealth(live: Manifest): Health {
  const available = statusCount(live, 'availableReplicas');
  return (
    awaitController(live) ??
    matchConditions(live, { 'ReplicaFailure=True': 'Degraded' }) ??
    readCount(available, wantedReplicas(live), 'available')
  );
}

export function daemonSetHealth(live: Manifest): Health {
  const wanted = statusCount(live, 'desiredNumberScheduled');
  const updated = statusCount(live, 'updatedNumberScheduled');
  return (
    awaitController(live) ??
    awaitPods(updated, rollsByItself(live) ? wanted : 0, 'updated') ??
    readCount(statusCount(live, 'numberAvailable'), wanted, 'available')
  );
}

export function statefulSetHealth(live: Manifest): Health {
  const wanted = wantedReplicas(live);
  const surplus = statusCount(live, 'replicas') - wanted;
  return (
    awaitController(live) ??
    awaitRevision(live, wanted) ??
    (surplus > 0
      ? progressing(`Waiting for surplus pods to stop: ${surplus} left`)
      : readCount(statusCount(live, 'readyReplicas'), wanted, 'ready'))
  );
}

function awaitRevision(live: Manifest, wanted: number): Health | undefined {
  const isCurrent =
    getString(live, 'status', 'currentRevision') ===
    getString(live, 'status', 'updateRevision');
  if (isCurrent || !rollsByItself(live)) return undefined;
  const heldBack =
    getNumber(live, 'spec', 'updateStrategy', 'rollingUpdate', 'partition') ??
    0;
  const updated = statusCount(live, 'updatedReplicas');
  return awaitPods(updated, wanted - heldBack, 'updated');
}
