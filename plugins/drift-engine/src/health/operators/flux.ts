import { getString } from '../../model/json';
import { matchConditions } from '../conditions';
import { awaitGeneration } from '../fields';
import { readSuspension } from '../general/suspension';
import { healthy, type Rule, type Rules } from '../status';

// Reconciling stays true while Flux retries a failure, so Ready is read first.
const fluxHealth: Rule = live =>
  readSuspension(live) ??
  matchConditions(live, {
    'Stalled=True': 'Degraded',
    'Ready=False/Progressing': 'Progressing',
    'Ready=False': 'Degraded',
    'Ready=Unknown': 'Progressing',
    'Reconciling=True': 'Progressing',
  }) ??
  awaitGeneration(live) ??
  matchConditions(live, { 'Ready=True': 'Healthy' });

/** Kinds with `dependsOn` wait their turn with Ready false. */
const dependentHealth: Rule = (live, now) =>
  readSuspension(live) ??
  matchConditions(live, { 'Ready=False/DependencyNotReady': 'Progressing' }) ??
  fluxHealth(live, now);

export const FLUX_RULES: Rules = {
  'helm.toolkit.fluxcd.io/*': dependentHealth,
  'image.toolkit.fluxcd.io/*': fluxHealth,
  'kustomize.toolkit.fluxcd.io/*': dependentHealth,
  'notification.toolkit.fluxcd.io/Receiver': fluxHealth,
  'source.toolkit.fluxcd.io/*': fluxHealth,
  'source.toolkit.fluxcd.io/HelmRepository': (live, now) =>
    getString(live, 'spec', 'type') === 'oci'
      ? healthy('An OCI repository is only an address; nothing is fetched')
      : fluxHealth(live, now),
};
