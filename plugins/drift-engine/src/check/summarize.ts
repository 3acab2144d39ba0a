import { claimsOn, controllerClaimOn, findConflict } from '../ownership/claims';
import { hideInWording, keepApart } from '../credentials/hideCredentials';
import type { KnownSecrets } from '../credentials/KnownSecrets';
import { type Health, worstHealth } from '../health';
import type { ClusterError } from '../model/errors';
import type { Comparison, Finding } from '../model/finding';
import {
  type Manifest,
  type ResourceRef,
  resourceKey,
} from '../model/manifest';
import type { DesiredState } from '../sources/desiredState';
import type { PlannedObject } from './plan';
import type { ClusterReport } from './report';
import { hideByPlace, hideInMessage } from './secretFields';

export interface Outcome {
  live?: Manifest;
  comparison?: Comparison;
  health?: Health;
  error?: ClusterError;
  /** It is absent, and may or may not have been deleted. */
  isUnproven?: boolean;
}

export type ObjectOutcome = Outcome & {
  resource: ResourceRef;
  declared?: PlannedObject;
};

function worstOf(outcomes: ObjectOutcome[], known: KnownSecrets) {
  const worst = worstHealth(
    outcomes.flatMap(outcome =>
      outcome.health ? { ...outcome.health, outcome } : [],
    ),
  );
  if (!worst) return undefined;
  const { outcome, ...health } = worst;
  const { resource, declared, live } = outcome;
  const message =
    declared && live
      ? hideInMessage(health.message, declared, live, known)
      : health.message;
  return { ...health, message, resource };
}

/** Joins the objects' outcomes into one masked report. */
export function summarize(
  outcomes: ObjectOutcome[],
  source: DesiredState,
  known: KnownSecrets,
): ClusterReport {
  const { deployer, explain } = source;
  const comparisons = outcomes.flatMap(({ comparison }) => comparison ?? []);
  const byPlace = <Item extends Finding>(
    finding: Item,
    declared?: PlannedObject,
  ) => (declared ? hideByPlace(finding, declared, source) : finding);
  const findings = outcomes.flatMap(({ comparison, declared }) =>
    keepApart(
      (comparison?.findings ?? [])
        .map(finding => byPlace(finding, declared))
        .flatMap(finding =>
          explain ? (explain(finding, declared?.manifest) ?? []) : finding,
        )
        .map(finding => hideInWording(finding, known)),
    ),
  );
  const errors = [
    ...new Set(outcomes.flatMap(({ error }) => error?.message ?? [])),
  ];
  const leftOut = comparisons.flatMap(comparison => comparison.notCompared);
  const refusal = leftOut.find(({ withheld }) => withheld);
  // Synced needs at least one object that was seen.
  if (
    refusal &&
    !errors.length &&
    !findings.length &&
    !outcomes.some(({ live }) => live)
  )
    errors.push(refusal.reason);
  const doubt = source.doubt || outcomes.some(({ isUnproven }) => isUnproven);
  const withoutFindings = doubt ? 'Unknown' : 'Synced';
  const verdict = findings.length ? 'OutOfSync' : withoutFindings;
  return {
    sync: errors.length ? 'Unknown' : verdict,
    health: worstOf(outcomes, known),
    findings,
    ignored: outcomes.flatMap(({ comparison, declared }) =>
      (comparison?.ignored ?? []).map(finding =>
        hideInWording(byPlace(finding, declared), known),
      ),
    ),
    ownedByOthers: comparisons.flatMap(comparison => comparison.ownedByOthers),
    notCompared: leftOut,
    errors,
    unread: outcomes.flatMap(({ resource, error }) =>
      error ? { resource, isRefused: (error.status ?? 401) !== 401 } : [],
    ),
    objectCount: outcomes.filter(({ declared }) => declared).length,
    conflicts: outcomes.flatMap(({ resource, live, declared }) => {
      const conflict =
        live && declared && findConflict(live, declared.manifest, deployer);
      return conflict ? { resource, ...conflict } : [];
    }),
    holders: [
      ...new Set(
        outcomes
          .flatMap(({ live }) => (live ? claimsOn(live) : []))
          .flatMap(({ holder }) => holder ?? []),
      ),
    ].sort(),
    keptBy: controllerClaimOn(outcomes.flatMap(({ live }) => live ?? []))?.tool,
    inventory: outcomes
      .filter(({ live }) => live)
      .map(({ resource }) => resource),
    objectHealth: Object.fromEntries(
      outcomes.flatMap(({ resource, health }) =>
        health ? [[resourceKey(resource), health.status]] : [],
      ),
    ),
  };
}
