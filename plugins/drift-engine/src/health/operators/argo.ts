import { get, getList, getString } from '../../model/json';
import type { Manifest } from '../../model/manifest';
import { readRollout } from '../builtin/deployment';
import { matchConditions } from '../conditions';
import { awaitGeneration, getNumber } from '../fields';
import { readSuspension } from '../general/suspension';
import { readPhase } from '../phases';
import {
  healthy,
  progressing,
  suspended,
  type Health,
  type Rule,
  type Rules,
} from '../status';

const runHealth: Rule = live =>
  readPhase(live, {
    Healthy: ['Successful', 'Succeeded'],
    Progressing: ['Pending', 'Running'],
    Degraded: ['Failed', 'Error'],
    Unknown: ['Inconclusive'],
  });

/** A Rollout may take its pod template from a Deployment, with a generation of its own. */
function awaitWorkload(live: Manifest): Health | undefined {
  const annotation = 'rollout.argoproj.io/workload-generation';
  const generation = getNumber(live, 'metadata', 'annotations', annotation);
  const observed = getNumber(live, 'status', 'workloadObservedGeneration');
  return generation && observed && observed < generation
    ? progressing('Waiting for the controller to see the referenced workload')
    : undefined;
}

function awaitPromotion(live: Manifest): Health | undefined {
  const status = get(live, 'status');
  const serving =
    getString(status, 'blueGreen', 'activeSelector') ??
    getString(status, 'stableRS') ??
    getString(status, 'canary', 'stableRS');
  return serving && serving !== getString(status, 'currentPodHash')
    ? progressing('Waiting for the new revision to be promoted')
    : undefined;
}

/** Controllers before 1.0 write no phase. */
function readRolloutWithoutPhase(live: Manifest): Health {
  const fault = matchConditions(live, {
    'InvalidSpec=True': 'Degraded',
    'Progressing=False': 'Degraded',
  });
  if (fault) return fault;
  if (getList(live, 'status', 'pauseConditions').length > 0) {
    return suspended('The rollout is paused at a step');
  }
  return readSuspension(live) ?? awaitPromotion(live) ?? readRollout(live);
}

const rolloutHealth: Rule = live =>
  awaitGeneration(live) ??
  awaitWorkload(live) ??
  (getString(live, 'status', 'phase')
    ? readPhase(live, {
        Healthy: ['Healthy'],
        Suspended: ['Paused'],
        Progressing: ['Progressing'],
        Degraded: ['Degraded'],
      })
    : readRolloutWithoutPhase(live));

const applicationHealth: Rule = live =>
  readPhase(
    live,
    {
      Healthy: ['Healthy'],
      Suspended: ['Suspended'],
      Progressing: ['Progressing'],
      Missing: ['Missing'],
      Degraded: ['Degraded'],
      Unknown: ['Unknown'],
    },
    ['health', 'status'],
  );

const cronWorkflowHealth: Rule = live =>
  readSuspension(live) ??
  matchConditions(live, {
    'SpecError=True': 'Degraded',
    'SubmissionError=True': 'Degraded',
  }) ??
  healthy('The schedule reports no error');

export const ARGO_RULES: Rules = {
  'argoproj.io/AnalysisRun': runHealth,
  'argoproj.io/Application': applicationHealth,
  'argoproj.io/CronWorkflow': cronWorkflowHealth,
  'argoproj.io/Experiment': runHealth,
  'argoproj.io/Rollout': rolloutHealth,
  'argoproj.io/Workflow': (live, now) =>
    readSuspension(live) ?? runHealth(live, now),
};
