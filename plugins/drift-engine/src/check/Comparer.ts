import { isMadeByHand } from '../ownership/origin';
import { autoscalersFor } from '../compare/autoscalers';
import { compareObject } from '../compare/compareObject';
import type { KnownSecrets } from '../credentials/KnownSecrets';
import { ClusterError } from '../model/errors';
import type { Comparison } from '../model/finding';
import { type Manifest, isCopyOf, refOf, resourceKey } from '../model/manifest';
import { compareWithRecord } from '../records/compareWithRecord';
import type { CheckOptions, ReadCollection } from './options';
import type { Placement, Plan, PlannedObject } from './plan';
import { hideInAsides } from './secretFields';
import { type Compare, compareUnderSourceRules } from './sourceRules';
import type { Outcome } from './summarize';

/** Compares a declared object with its counterpart, and again only when an input has changed. */
export class Comparer {
  private readonly remembered = new WeakMap<
    Manifest,
    { inputs: unknown[]; comparison: Comparison }
  >();

  constructor(private readonly options: CheckOptions) {}

  compare(
    plan: Plan,
    object: PlannedObject,
    { traits, autoscalers }: Placement & { is: 'served' },
    live: Manifest,
    read: ReadCollection,
    known: KnownSecrets,
  ): Outcome {
    const { manifest, resource } = object;
    const states = autoscalers.map(read);
    const found = autoscalersFor(
      live,
      states.flatMap(state =>
        state instanceof ClusterError ? [] : [...state.values()],
      ),
    );
    const inCharge = found.filter(one => this.isSanctioned(one, plan));
    const isAutoscaledByHand = inCharge.length < found.length;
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
      isAutoscaledByHand,
      record.sent,
      record.isDeployed,
      // A rule's reason quotes the rule.
      JSON.stringify(object.ignore),
      object.uncertain,
      object.reportedAsDiffering,
    ];
    let memory = this.remembered.get(manifest);
    if (!memory?.inputs.every((input, index) => input === inputs[index])) {
      const compare: Compare = (desired, current) =>
        compareObject(
          {
            resource,
            desired,
            live: current,
            kind: traits,
            autoscalers: inCharge,
            isAutoscaledByHand,
            record,
            people,
            known,
          },
          this.options,
        );
      const comparison = object.record
        ? compareWithRecord(object, live, this.options.settings ?? {}, compare)
        : compareUnderSourceRules(object, live, compare);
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
}
