import { get, getList, getString } from '../../model/json';
import type { Manifest } from '../../model/manifest';
import { matchConditions } from '../conditions';
import { statusCount } from '../fields';
import {
  degraded,
  healthy,
  progressing,
  suspended,
  type Health,
} from '../status';

export function jobHealth(live: Manifest): Health {
  const outcome = matchConditions(live, {
    'Failed=True': 'Degraded',
    'FailureTarget=True': 'Degraded',
    'Complete=True': 'Healthy',
    'Suspended=True': 'Suspended',
  });
  if (outcome) return outcome;
  if (get(live, 'spec', 'suspend') === true) {
    return suspended('The job is suspended');
  }
  const counts = ['active', 'succeeded', 'failed'].map(
    state => `${statusCount(live, state)} ${state}`,
  );
  return progressing(`Waiting for the job to finish: ${counts.join(', ')}`);
}

export function cronJobHealth(live: Manifest): Health {
  if (get(live, 'spec', 'suspend') === true) {
    return suspended('The schedule is suspended');
  }
  const scheduled = getString(live, 'status', 'lastScheduleTime');
  if (!scheduled) return healthy('No run has been due yet');
  // Running is a schedule's normal work, not a rollout to wait for.
  if (getList(live, 'status', 'active').length > 0) {
    return healthy(`The run of ${scheduled} is under way`);
  }
  const succeeded = getString(live, 'status', 'lastSuccessfulTime') ?? '';
  return Date.parse(succeeded) >= Date.parse(scheduled)
    ? healthy(`The run of ${scheduled} succeeded`)
    : degraded(`The run of ${scheduled} did not succeed`);
}
