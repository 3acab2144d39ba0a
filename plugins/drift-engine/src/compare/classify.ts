import type { Manifest } from '../model/manifest';
import type { Autoscaler } from './autoscalers';
import { classifyDeclared } from './classifyDeclared';
import { classifyUndeclared } from './classifyUndeclared';
import { HOLD_MANAGER, isHold } from './holds';
import { LastApplied } from './lastApplied';
import { Ownership } from './ownership';
import type { ComparisonSettings } from './settings';
import { type Mismatch, type Site, pathOf } from './site';
import type { Evidence, Verdict } from './verdict';

export interface ClassifierInput {
  live: Manifest;
  builtIn: boolean;
  /** The kind has a `scale` subresource. */
  scalable: boolean;
  autoscaler?: Autoscaler;
  /** The server's Kubernetes 1.x. */
  minorVersion: number;
  settings: ComparisonSettings;
}

/** Decides whether a mismatch is drift, by who wrote the live value. */
export class Classifier {
  private readonly evidence: Evidence;

  constructor(private readonly input: ClassifierInput) {
    const { live, builtIn, minorVersion, settings } = input;
    this.evidence = {
      live,
      minorVersion,
      ownership: new Ownership(live, settings),
      lastApplied: new LastApplied(live, builtIn),
      isReplicas: site => this.isReplicas(site),
    };
  }

  classify(mismatch: Mismatch): Verdict {
    const { autoscaler } = this.input;
    if (
      autoscaler &&
      (mismatch.live || autoscaler.scalesToZero) &&
      this.isReplicas(mismatch.site)
    ) {
      return { is: 'ownedByOthers', manager: autoscaler.name };
    }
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
        return classifyUndeclared(this.evidence, mismatch);
      default:
        return classifyDeclared(this.evidence, mismatch);
    }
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
