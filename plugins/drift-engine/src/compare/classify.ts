import type { Autoscaler } from './autoscalers';
import { classifyDeclared } from './classifyDeclared';
import { classifyUndeclared } from './classifyUndeclared';
import { HOLD_MANAGER, isHold } from './holds';
import { LastApplied } from './lastApplied';
import { Ownership } from './ownership';
import { isRewrittenByAdmission } from './rewrites';
import type { ComparisonSettings } from './settings';
import { type Mismatch, type Site, pathOf } from './site';
import type { Evidence, Verdict } from './verdict';

const AUTOSCALING = /^(kube-controller-manager|k3s|keda)/;

export interface ClassifierInput extends Pick<
  Evidence,
  'live' | 'declared' | 'builtIn' | 'record'
> {
  /** The kind has a `scale` subresource. */
  scalable: boolean;
  autoscalers: Autoscaler[];
  /** An autoscaler that somebody made by hand aims at the object. */
  isAutoscaledByHand?: boolean;
  people?: string[];
  /** The server's Kubernetes 1.x. */
  minorVersion: number;
  settings: ComparisonSettings;
}

/** Decides whether a mismatch is drift, by who wrote the live value. */
export class Classifier {
  private readonly evidence: Evidence;

  constructor(private readonly input: ClassifierInput) {
    const { live, declared, builtIn, record, minorVersion, settings } = input;
    this.evidence = {
      live,
      declared,
      builtIn,
      record,
      minorVersion,
      ownership: new Ownership(live, settings, input.people),
      lastApplied: new LastApplied(live, builtIn),
      isReplicas: site => this.isReplicas(site),
    };
  }

  classify(mismatch: Mismatch): Verdict {
    const verdict = this.byWriter(mismatch);
    return verdict.is === 'drift' &&
      verdict.owner &&
      isRewrittenByAdmission(this.evidence, mismatch, verdict.owner)
      ? { ...verdict, isAdmitted: true }
      : verdict;
  }

  private byWriter(mismatch: Mismatch): Verdict {
    const autoscaler = this.autoscalerOf(mismatch);
    if (autoscaler) return { is: 'ownedByOthers', manager: autoscaler.name };
    if (isHold(this.evidence, mismatch))
      return { is: 'ownedByOthers', manager: HOLD_MANAGER };
    switch (mismatch.type) {
      case 'pruned':
        return {
          is: 'notCompared',
          reason:
            "The cluster's schema has no such field, so the server drops it",
        };
      case 'reordered':
        return { is: 'drift', cause: 'unknown' };
      case 'added':
        return this.input.isAutoscaledByHand && this.isAutoscaled(mismatch.site)
          ? { is: 'drift', cause: 'live-edit' }
          : classifyUndeclared(this.evidence, mismatch);
      default:
        return classifyDeclared(this.evidence, mismatch);
    }
  }

  private autoscalerOf({ site, live }: Mismatch): Autoscaler | undefined {
    const { autoscalers } = this.input;
    if (!autoscalers.length || !this.isReplicas(site)) return undefined;
    const count = Number(live ?? 0);
    // Its own count may lie outside bounds that have just moved.
    const isItsOwn = count > 0 && this.isAutoscaled(site);
    return autoscalers.find(({ allows }) => isItsOwn || allows(count));
  }

  private isAutoscaled(site: Site): boolean {
    return (
      this.isReplicas(site) &&
      this.evidence.ownership
        .ownersOf(site)
        .some(({ manager }) => AUTOSCALING.test(manager))
    );
  }

  private isReplicas(site: Site): boolean {
    if (!this.input.scalable) return false;
    // A custom kind may keep its count in another field, which only a write to `scale` reveals.
    return (
      pathOf(site).join('.') === 'spec.replicas' ||
      this.evidence.ownership.ownersOf(site).some(({ scaled }) => scaled)
    );
  }
}
