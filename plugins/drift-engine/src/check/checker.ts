import { controllerClaimOn, findConflict } from '../claims/claims';
import { isMadeByHand } from '../claims/unmanaged';
import type { Collection, CollectionState } from '../cluster/collection';
import { autoscalersFor } from '../compare/autoscalers';
import {
  type CompareOptions,
  addFinding,
  compareObject,
} from '../compare/compareObject';
import { reasonForAbsence } from '../compare/expectations';
import { maskedPaths } from '../compare/rules';
import {
  hideInValues,
  hideInWording,
  keepApart,
} from '../credentials/hideCredentials';
import type { KnownSecrets } from '../credentials/KnownSecrets';
import { Mask } from '../credentials/Mask';
import { TargetSecrets } from '../credentials/TargetSecrets';
import {
  type Health,
  type HealthCheck,
  assessHealth,
  worstHealth,
} from '../health';
import { ClusterError } from '../model/errors';
import {
  type Comparison,
  type Finding,
  emptyComparison,
} from '../model/finding';
import { type Json, getList, getString } from '../model/json';
import {
  type Manifest,
  type ResourceRef,
  groupKindOf,
  isCopyOf,
  refOf,
  resourceKey,
} from '../model/manifest';
import type { Placement, Plan, PlannedObject } from './plan';
import type { ClusterReport } from './report';
import { reportedDifference } from './reportedDifference';
import { hideByPlace, hideInAsides, hideInMessage } from './secretFields';
import { compareUnderSourceRules } from './sourceRules';

/** @public */
export interface CheckOptions extends CompareOptions {
  healthChecks?: readonly HealthCheck[];
  /** Whether a source other than the one in hand declares an object. */
  isDeclaredElsewhere?(resource: ResourceRef): boolean;
  /** The managers whose last write to an object was a person's, whatever their names say. */
  peopleOn?(live: Manifest): string[];
}

/** @public */
export type ReadCollection = (collection: Collection) => CollectionState;

interface Outcome {
  live?: Manifest;
  comparison?: Comparison;
  health?: Health;
  error?: ClusterError;
}

type ObjectOutcome = Outcome & {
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

const notCompared = (resource: ResourceRef, reason: string): Comparison => ({
  ...emptyComparison(),
  notCompared: [{ resource, reason }],
});

function unreadable(resource: ResourceRef, error: ClusterError): Outcome {
  // Admins may well withhold Secrets.
  const isWithheld = error.status === 403 && groupKindOf(resource) === 'Secret';
  return isWithheld
    ? {
        comparison: {
          ...emptyComparison(),
          notCompared: [{ resource, reason: error.message, withheld: true }],
        },
      }
    : { error };
}

/** Not if it is on its way out, has passed to another object, or is meant to stay. */
function isLeftBehind({ metadata }: Manifest): boolean {
  const options = getString(
    metadata,
    'annotations',
    'argocd.argoproj.io/compare-options',
  );
  return (
    !metadata.deletionTimestamp &&
    !getList(metadata, 'ownerReferences').length &&
    !options?.includes('IgnoreExtraneous')
  );
}

/** The live side of the Secrets that a plan declares or has dropped. */
export function liveSecretsOf(plan: Plan, read: ReadCollection): Manifest[] {
  const isSecret = ({ resource }: { resource: ResourceRef }) =>
    groupKindOf(resource) === 'Secret';
  const served = plan.objects
    .filter(isSecret)
    .flatMap(({ resource, placement }) =>
      placement.is === 'served' ? { resource, ...placement } : [],
    );
  return [...served, ...plan.dropped.filter(isSecret)].flatMap(
    ({ resource, collection }) => {
      const state = read(collection);
      return state instanceof ClusterError
        ? []
        : (state.get(resource.name) ?? []);
    },
  );
}

/**
 * Judges a plan against live objects. Between calls it compares only objects that have changed.
 *
 * @public
 */
export class Checker {
  private readonly remembered = new WeakMap<
    Manifest,
    { inputs: unknown[]; comparison: Comparison }
  >();

  private readonly secrets = new TargetSecrets();

  constructor(private readonly options: CheckOptions = {}) {}

  /** Judges only `part`, if given, but still hides copies of all the plan's Secrets. */
  check(
    plan: Plan,
    read: ReadCollection,
    now: Date,
    part: Pick<Plan, 'objects' | 'dropped'> = plan,
  ): ClusterReport {
    const { deployer, explain } = plan.source;
    const known = this.secrets.learn(plan.source, liveSecretsOf(plan, read));
    const outcomes: ObjectOutcome[] = [
      ...part.objects.map(object => ({
        resource: object.resource,
        declared: object,
        ...this.withReported(
          object,
          this.checkObject(plan, object, read, now, known),
        ),
      })),
      ...part.dropped.map(({ resource, collection }) => ({
        resource,
        ...this.checkDropped(resource, read(collection)),
      })),
      ...(part === plan ? (plan.source.overrides ?? []) : []).map(override =>
        this.checkOverride(override, known),
      ),
    ];
    const comparisons = outcomes.flatMap(({ comparison }) => comparison ?? []);
    const byPlace = <Item extends Finding>(
      finding: Item,
      declared?: PlannedObject,
    ) => (declared ? hideByPlace(finding, declared, plan.source) : finding);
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
    const verdict = findings.length ? 'OutOfSync' : 'Synced';
    return {
      sync: errors.length ? 'Unknown' : verdict,
      health: worstOf(outcomes, known),
      findings,
      ignored: outcomes.flatMap(({ comparison, declared }) =>
        (comparison?.ignored ?? []).map(finding =>
          hideInWording(byPlace(finding, declared), known),
        ),
      ),
      ownedByOthers: comparisons.flatMap(
        comparison => comparison.ownedByOthers,
      ),
      notCompared: leftOut,
      errors,
      objectCount: part.objects.length,
      conflicts: outcomes.flatMap(({ resource, live, declared }) => {
        const conflict =
          live && declared && findConflict(live, declared.manifest, deployer);
        return conflict ? { resource, ...conflict } : [];
      }),
      keptBy: controllerClaimOn(outcomes.flatMap(({ live }) => live ?? []))
        ?.tool,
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

  private withReported(object: PlannedObject, outcome: Outcome): Outcome {
    const finding = reportedDifference(object, outcome, this.options.hashKey);
    return finding
      ? {
          ...outcome,
          comparison: { ...outcome.comparison!, findings: [finding] },
        }
      : outcome;
  }

  private checkOverride(override: Finding, known: KnownSecrets): ObjectOutcome {
    const { resource } = override;
    const patterns = maskedPaths(resource, this.options.settings ?? {});
    const comparison = emptyComparison();
    addFinding(
      comparison,
      hideInValues(override, new Mask(resource, { patterns, known })),
      override.live as Json,
      this.options,
    );
    return { resource, comparison };
  }

  private checkDropped(
    resource: ResourceRef,
    objects: CollectionState,
  ): Outcome {
    if (objects instanceof ClusterError) return unreadable(resource, objects);
    const live = objects.get(resource.name);
    if (!live || !isLeftBehind(live)) return {};

    return {
      live,
      comparison: this.wholeObject({
        type: 'extraneous',
        cause: 'git-change',
        resource,
      }),
    };
  }

  private wholeObject(finding: Omit<Finding, 'path' | 'field'>): Comparison {
    const comparison = emptyComparison();
    addFinding(
      comparison,
      { ...finding, path: [], field: '' },
      finding.type,
      this.options,
    );
    return comparison;
  }

  private checkObject(
    plan: Plan,
    object: PlannedObject,
    read: ReadCollection,
    now: Date,
    known: KnownSecrets,
  ): Outcome {
    const { resource, placement, manifest } = object;
    if (placement.is === 'excluded')
      return { comparison: notCompared(resource, placement.reason) };
    if (placement.is === 'unreadable') return { error: placement.error };
    if (placement.is === 'unserved') {
      return this.missing(
        resource,
        `The cluster does not serve ${resource.kind} at ${resource.apiVersion}`,
      );
    }
    const objects = read(placement.collection);
    if (objects instanceof ClusterError) return unreadable(resource, objects);
    const live = objects.get(resource.name);
    if (!live) {
      const excuse = reasonForAbsence(manifest);
      return excuse
        ? { comparison: notCompared(resource, excuse) }
        : this.missing(resource);
    }
    // A schema that keeps unknown fields does not tell whether the kind has a status.
    const { schema } = placement.traits;
    const hasStatus =
      schema.declares('status') || (schema.field('status') ? undefined : false);
    const health = assessHealth(live, {
      now,
      checks: this.options.healthChecks,
      hasStatus,
    });
    return {
      live,
      health,
      ...this.compare(plan, object, placement, live, read, known),
    };
  }

  private compare(
    plan: Plan,
    object: PlannedObject,
    { traits, autoscalers }: Placement & { is: 'served' },
    live: Manifest,
    read: ReadCollection,
    known: KnownSecrets,
  ): Outcome {
    const { manifest, resource } = object;
    const states = autoscalers.map(read);
    const inCharge = autoscalersFor(
      live,
      states.flatMap(state =>
        state instanceof ClusterError ? [] : [...state.values()],
      ),
    ).filter(autoscaler => this.isSanctioned(autoscaler, plan));
    const { sent, isDeployed } = plan.source;
    const record = { sent: sent?.find(isCopyOf(resource)), isDeployed };

    const people = this.options.peopleOn?.(live);

    const inputs = [
      people?.join(),
      live,
      known,
      traits.schema,
      traits.minorVersion,
      JSON.stringify(inCharge.map(({ metadata }) => metadata.resourceVersion)),
      record.sent,
      record.isDeployed,
      // A rule's reason quotes the rule.
      JSON.stringify(object.ignore),
      object.uncertain,
      object.reportedAsDiffering,
    ];
    let memory = this.remembered.get(manifest);
    if (!memory?.inputs.every((input, index) => input === inputs[index])) {
      const comparison = compareUnderSourceRules(
        object,
        live,
        (desired, current) =>
          compareObject(
            {
              resource,
              desired,
              live: current,
              kind: traits,
              autoscalers: inCharge,
              record,
              people,
              known,
            },
            this.options,
          ),
      );
      memory = { inputs, comparison: hideInAsides(comparison, known) };
      this.remembered.set(manifest, memory);
    }
    const { comparison } = memory;
    // Unread autoscalers matter only when the count differs.
    const error = states.find(state => state instanceof ClusterError);
    const findings = comparison.findings.filter(
      ({ field }) => field !== 'spec.replicas',
    );
    return error && findings.length < comparison.findings.length
      ? { error, comparison: { ...comparison, findings } }
      : { comparison };
  }

  /** An autoscaler that somebody made by hand must not excuse what it does. */
  private isSanctioned(autoscaler: Manifest, { objects }: Plan): boolean {
    const { settings = {}, isDeclaredElsewhere } = this.options;
    const own = refOf(autoscaler);
    return (
      objects.some(
        ({ resource }) => resourceKey(resource) === resourceKey(own),
      ) ||
      !isMadeByHand(autoscaler, settings) ||
      Boolean(isDeclaredElsewhere?.(own))
    );
  }

  private missing(resource: ResourceRef, detail?: string): Outcome {
    return {
      comparison: this.wholeObject({
        type: 'missing',
        cause: 'unknown',
        resource,
        detail,
      }),
      health: {
        status: 'Missing',
        message: detail ?? 'It is declared in Git but not in the cluster',
      },
    };
  }
}
