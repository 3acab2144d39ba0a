import type { Collection, CollectionState } from '../cluster/collection';
import { autoscalerInCharge } from '../compare/autoscalers';
import {
  type CompareOptions,
  addFinding,
  compareObject,
} from '../compare/compareObject';
import { reasonForAbsence, reasonToSkipValues } from '../compare/expectations';
import {
  type Health,
  type HealthCheck,
  assessHealth,
  worstHealth,
} from '../health';
import { ClusterError } from '../model/errors';
import { type Comparison, emptyComparison } from '../model/finding';
import {
  type Manifest,
  type ResourceRef,
  groupKindOf,
} from '../model/manifest';
import type { Placement, Plan, PlannedObject } from './plan';

/** @public */
export interface CheckOptions extends CompareOptions {
  healthChecks?: readonly HealthCheck[];
}

/** @public */
export interface Report extends Comparison {
  /** Unknown when any object could not be read; the findings then cover only the others. */
  sync: 'Synced' | 'OutOfSync' | 'Unknown';
  /** The worst health, with the object that has it. Absent when no object has one. */
  health?: Health & { resource: ResourceRef };
  /** Why objects could not be read, each cause once. */
  errors: string[];
  objectCount: number;
}

/** @public */
export type ReadCollection = (collection: Collection) => CollectionState;

interface Outcome {
  comparison?: Comparison;
  health?: Health;
  error?: ClusterError;
}

const notCompared = (resource: ResourceRef, reason: string): Comparison => ({
  ...emptyComparison(),
  notCompared: [{ resource, reason }],
});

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

  constructor(private readonly options: CheckOptions = {}) {}

  check(plan: Plan, read: ReadCollection, now: Date): Report {
    const outcomes = plan.objects.map(object => ({
      resource: object.resource,
      ...this.checkObject(object, read, now),
    }));
    const comparisons = outcomes.flatMap(({ comparison }) => comparison ?? []);
    const findings = comparisons.flatMap(comparison => comparison.findings);
    const errors = [
      ...new Set(outcomes.flatMap(({ error }) => error?.message ?? [])),
    ];
    const verdict = findings.length ? 'OutOfSync' : 'Synced';
    return {
      sync: errors.length ? 'Unknown' : verdict,
      health: worstHealth(
        outcomes.flatMap(({ health, resource }) =>
          health ? { ...health, resource } : [],
        ),
      ),
      findings,
      ignored: comparisons.flatMap(comparison => comparison.ignored),
      ownedByOthers: comparisons.flatMap(
        comparison => comparison.ownedByOthers,
      ),
      notCompared: comparisons.flatMap(comparison => comparison.notCompared),
      errors,
      objectCount: plan.objects.length,
    };
  }

  private checkObject(
    object: PlannedObject,
    read: ReadCollection,
    now: Date,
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
    if (objects instanceof ClusterError) {
      // Admins may well withhold Secrets.
      const isWithheld =
        objects.status === 403 && groupKindOf(resource) === 'Secret';
      return isWithheld
        ? { comparison: notCompared(resource, objects.message) }
        : { error: objects };
    }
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
    const opaque = reasonToSkipValues(manifest);
    return {
      health,
      ...(opaque
        ? { comparison: notCompared(resource, opaque) }
        : this.compare(object, placement, live, read)),
    };
  }

  private compare(
    { manifest, resource }: PlannedObject,
    { traits, autoscalers }: Placement & { is: 'served' },
    live: Manifest,
    read: ReadCollection,
  ): Outcome {
    const states = autoscalers.map(read);
    const autoscaler = autoscalerInCharge(
      live,
      states.flatMap(state =>
        state instanceof ClusterError ? [] : [...state.values()],
      ),
    );

    const inputs = [
      live,
      traits.schema,
      traits.minorVersion,
      autoscaler?.name,
      autoscaler?.scalesToZero,
    ];
    let memory = this.remembered.get(manifest);
    if (!memory?.inputs.every((input, index) => input === inputs[index])) {
      const comparison = compareObject(
        { resource, desired: manifest, live, kind: traits, autoscaler },
        this.options,
      );
      memory = { inputs, comparison };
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

  private missing(resource: ResourceRef, detail?: string): Outcome {
    const comparison = emptyComparison();
    const finding = {
      type: 'missing',
      cause: 'unknown',
      resource,
      path: [],
      field: '',
      detail,
    } as const;
    addFinding(comparison, finding, undefined, this.options);
    return {
      comparison,
      health: {
        status: 'Missing',
        message: detail ?? 'It is declared in Git but not in the cluster',
      },
    };
  }
}
