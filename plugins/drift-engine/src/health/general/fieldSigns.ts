import { get, getList, getString, type Json } from '../../model/json';
import type { Manifest } from '../../model/manifest';
import { explanationIn, getNumber } from '../fields';
import type { Sign, Verdict } from './signs';

const ERROR_FIELDS = [
  'errMsg',
  'error',
  'errorDescription',
  'errorMessage',
  'errorReason',
  'errors',
  'failureMessage',
  'failureReason',
  'validationErrors',
];

/** The verdicts for true and for false. */
const FLAGS: Record<string, [Verdict, Verdict?]> = {
  available: ['good', 'working'],
  failed: ['failed'],
  healthy: ['good', 'unmet'],
  pass: ['good', 'unmet'],
  passed: ['good', 'unmet'],
  paused: ['paused'],
  ready: ['good', 'working'],
  readyToUse: ['good', 'working'],
  succeeded: ['good', 'unmet'],
  success: ['good', 'unmet'],
  synced: ['good', 'working'],
};

const REPLICA_COUNTS = {
  updatedReplicas: 'updated',
  readyReplicas: 'ready',
  availableReplicas: 'available',
  updatedNumberScheduled: 'updated',
  numberReady: 'ready',
};

function errorSigns(status: Json | undefined): Sign[] {
  return ERROR_FIELDS.flatMap((key): Sign | [] => {
    const error = getList(status, key)[0] ?? get(status, key);
    const message = (getString(error) ?? explanationIn(error))?.trim();
    return message ? { verdict: 'failed', weight: 'detail', message } : [];
  });
}

function flagSigns(status: Json | undefined): Sign[] {
  return Object.entries(FLAGS).flatMap(([key, verdicts]): Sign | [] => {
    const flag = get(status, key);
    const verdict = typeof flag === 'boolean' && verdicts[flag ? 0 : 1];
    // An unexplained false must not soften a condition that says more.
    if (!verdict || (verdict === 'working' && get(status, 'conditions')))
      return [];
    return { verdict, weight: 'summary', message: `status.${key} is ${flag}` };
  });
}

function replicaSigns(live: Manifest): Sign[] {
  const wanted =
    getNumber(live, 'spec', 'replicas') ??
    getNumber(live, 'status', 'replicas') ??
    getNumber(live, 'status', 'desiredNumberScheduled');
  return Object.entries(REPLICA_COUNTS).flatMap(([key, state]): Sign | [] => {
    const count = getNumber(live, 'status', key);
    if (wanted === undefined || count === undefined) return [];
    // Being up to date says nothing of whether the replicas work.
    if (count >= wanted && state === 'updated') return [];
    return {
      verdict: count < wanted ? 'working' : 'good',
      weight: 'detail',
      message: `${count} of ${wanted} replicas are ${state}`,
    };
  });
}

/** Reads the errors, flags and counters of a status. */
export function fieldSigns(live: Manifest): Sign[] {
  const status = get(live, 'status');
  return [...errorSigns(status), ...flagSigns(status), ...replicaSigns(live)];
}
