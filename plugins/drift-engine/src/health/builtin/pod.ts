import { get, getList, getString, type Json } from '../../model/json';
import type { Manifest } from '../../model/manifest';
import { matchConditions } from '../conditions';
import { explanationIn, getNumber, withDetail } from '../fields';
import { readPhase } from '../phases';
import { degraded, progressing, type Health } from '../status';

export const STUCK_REASON = /^Err|^Invalid|Error$|BackOff$/;

export const containersOf = (pod: Manifest) =>
  ['initContainerStatuses', 'containerStatuses'].flatMap(key =>
    getList(pod, 'status', key),
  );

export function podHealth(live: Manifest): Health {
  const phase = getString(live, 'status', 'phase');
  const containers = containersOf(live);
  if (phase === 'Failed') {
    const cause =
      explanationIn(get(live, 'status')) ??
      containers.map(describeExit).find(Boolean);
    return degraded(withDetail('The pod failed', cause));
  }
  if (phase === 'Running' || phase === 'Pending') {
    const fault = containers.map(describeFault).find(Boolean);
    if (fault) return degraded(fault);
  }
  if (phase === 'Running') return readRunningPod(live);
  return (
    matchConditions(live, { 'PodScheduled=False': 'Progressing' }) ??
    readPhase(live, {
      Healthy: ['Succeeded'],
      Progressing: ['Pending'],
      Unknown: ['Unknown'],
    })
  );
}

function runsToAnEnd(live: Manifest): boolean {
  const argoAnnotation = (name: string) =>
    getString(live, 'metadata', 'annotations', `argocd.argoproj.io/${name}`);
  // This is how Argo CD's users mark a long-lived pod that something else restarts.
  const isLongLived =
    argoAnnotation('ignore-restart-policy') === 'true' &&
    !argoAnnotation('hook');
  const policy = getString(live, 'spec', 'restartPolicy') ?? 'Always';
  return policy !== 'Always' && !isLongLived;
}

function readRunningPod(live: Manifest): Health {
  if (runsToAnEnd(live)) {
    return progressing('Waiting for the pod to run to its end');
  }
  return (
    matchConditions(live, {
      'Ready=True': 'Healthy',
      'Ready=False': 'Progressing',
    }) ?? progressing('Waiting for the pod to become ready')
  );
}

function describeFault(container: Json): string | undefined {
  const waiting = get(container, 'state', 'waiting');
  const reason = getString(waiting, 'reason') ?? '';
  if (STUCK_REASON.test(reason)) {
    return withDetail(
      `Container ${getString(container, 'name')} is in ${reason}`,
      getString(waiting, 'message'),
    );
  }
  return get(container, 'ready') === true ? undefined : describeExit(container);
}

/** Looks at the last state too, as a crash loop is briefly running between crashes. */
function describeExit(container: Json): string | undefined {
  const exit =
    get(container, 'state', 'terminated') ??
    get(container, 'lastState', 'terminated');
  const code = getNumber(exit, 'exitCode');
  if (!code) return undefined;
  return withDetail(
    `Container ${getString(container, 'name')} exited with code ${code}`,
    getString(exit, 'reason'),
  );
}
