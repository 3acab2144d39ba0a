import { valueAt } from '../model/fieldPath';
import type { Finding } from '../model/finding';
import { type Json, getString, isMap, parseJson } from '../model/json';
import type { Manifest } from '../model/manifest';
import {
  isAssignedField,
  isAssignedMetadataKey,
} from '../normalize/assignedFields';
import { DEFAULTS_MINOR_VERSION, builtInDefaults } from '../normalize/defaults';
import { isSameDuration } from '../normalize/duration';
import { isZero, meansUnset } from '../normalize/emptyValues';
import { LAST_APPLIED, comparableForm } from '../normalize/quirks';
import { diffValues } from './diffValues';
import {
  isTrackingKey,
  keepsLastApplied,
  overwritesTrackingKey,
} from './managers';
import { type Owner, Ownership } from './ownership';
import type { ComparisonSettings } from './settings';
import {
  type Mismatch,
  type Site,
  ancestry,
  isInsideAtomic,
  pathOf,
} from './site';

export type Verdict =
  | { is: 'noise' }
  | { is: 'drift'; cause: Finding['cause']; owner?: Owner }
  | { is: 'ownedByOthers'; manager: string }
  | { is: 'notCompared'; reason: string };

export interface ClassifierInput {
  live: Manifest;
  builtIn: boolean;
  /** The kind has a `scale` subresource. */
  scalable: boolean;
  /** The autoscaler in charge of the object's replicas, as `Kind/name`. */
  autoscaler?: string;
  /** The server's Kubernetes 1.x. */
  minorVersion: number;
  settings: ComparisonSettings;
}

const NOISE: Verdict = { is: 'noise' };
const CAUSES = {
  controller: 'controller',
  deployer: 'unknown',
  other: 'live-edit',
} as const;

const driftBy = (owner: Owner): Verdict => ({
  is: 'drift',
  cause: CAUSES[owner.role],
  owner,
});

/** The key, if the site is a label or an annotation. */
function metadataKey({ parent, step }: Site): string | undefined {
  return /^ObjectMeta\.(labels|annotations)$/.test(parent?.qualifiedField ?? '')
    ? String(step)
    : undefined;
}

/** Decides whether a mismatch is drift, by who wrote the live value. */
export class Classifier {
  private readonly ownership: Ownership;
  private lastApplied?: Json;

  constructor(private readonly input: ClassifierInput) {
    this.ownership = new Ownership(input.live, input.settings);
  }

  classify(mismatch: Mismatch): Verdict {
    if (this.input.autoscaler && this.isReplicas(mismatch.site)) {
      return { is: 'ownedByOthers', manager: this.input.autoscaler };
    }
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
        return this.classifyUndeclared(mismatch);
      default:
        return this.classifyDeclared(mismatch);
    }
  }

  private classifyDeclared({ site, type, desired, live }: Mismatch): Verdict {
    const owners = this.ownership.ownersOf(site);
    const owner =
      owners.find(({ role }) => role !== 'deployer') ?? owners.at(0);
    if (type === 'removed' && !isInsideAtomic(site)) {
      // A removal ends the ownership too, so a zero that is still owned was dropped by the server.
      return owner && isZero(desired) && site.qualifiedField
        ? NOISE
        : this.unattributed(site, desired);
    }
    if (!owner) {
      // Git sends nothing here, so admission is free to fill it in.
      const isAdmitted =
        this.ownership.isRecorded && meansUnset(site.qualifiedField, desired);
      return isAdmitted ? NOISE : this.unattributed(site, desired);
    }
    const isOwnLabel = pathOf(site)[0] === 'metadata';
    if (
      isOwnLabel &&
      overwritesTrackingKey(owner.manager, metadataKey(site) ?? '')
    )
      return NOISE;
    if (
      owner.role === 'controller' &&
      !site.schema.builtIn &&
      isSameDuration(desired, live)
    )
      return NOISE;
    return driftBy(owner);
  }

  /** Nobody is on record, but if the deployer last sent Git's value, the change came after it. */
  private unattributed(site: Site, desired: Json | undefined): Verdict {
    const sent = this.lastSent(site);
    return {
      is: 'drift',
      cause:
        sent !== undefined && !diffValues(site, desired, sent).length
          ? 'live-edit'
          : 'unknown',
    };
  }

  private classifyUndeclared({ site, live }: Mismatch): Verdict {
    const key = metadataKey(site) ?? '';
    if (!this.ownership.isRecorded) {
      return this.isAssigned(site) || isTrackingKey(key)
        ? NOISE
        : { is: 'drift', cause: 'unknown' };
    }
    const owners = this.ownership.ownersOf(site);
    const controller = owners.find(({ role }) => role === 'controller');
    if (controller) return { is: 'ownedByOthers', manager: controller.manager };
    const owner = owners.find(({ role }) => role === 'other') ?? owners.at(0);
    // A write to `scale` can leave no owner; anything else without one is a default or admission.
    if (!owner)
      return this.isReplicas(site)
        ? { is: 'drift', cause: 'live-edit' }
        : NOISE;
    if (owner.role === 'other') return driftBy(owner);
    return isTrackingKey(key)
      ? NOISE
      : this.classifyLeftover(site, live, owner);
  }

  /** A deployer owns it: either an earlier revision sent it, or the server filled it in. */
  private classifyLeftover(
    site: Site,
    live: Json | undefined,
    owner: Owner,
  ): Verdict {
    const sent = this.wasSent(site, owner);
    if (sent) return driftBy(owner);
    if (this.isAssigned(site)) return NOISE;
    const knownDefault = builtInDefaults.get(site.qualifiedField ?? '');
    const isStructField =
      typeof site.step === 'string' && site.parent!.schema.declares(site.step);
    const couldBeDefault =
      isStructField &&
      (knownDefault === undefined || typeof knownDefault === 'function');
    if (sent === false)
      return couldBeDefault || isInsideAtomic(site) ? NOISE : driftBy(owner);
    const { minorVersion } = this.input;
    const tableMayLackIt =
      minorVersion > DEFAULTS_MINOR_VERSION &&
      site.qualifiedField &&
      knownDefault === undefined;
    if (tableMayLackIt && couldBeDefault && typeof live !== 'object') {
      return {
        is: 'notCompared',
        reason: `Either a default of Kubernetes 1.${minorVersion} or left over from an earlier revision`,
      };
    }
    return driftBy(owner);
  }

  /** Undefined when nothing on the object tells. */
  private wasSent(site: Site, owner: Owner): boolean | undefined {
    if (owner.applied) return isInsideAtomic(site) ? undefined : true;
    if (!keepsLastApplied(owner.manager) || !isMap(this.readLastApplied()))
      return undefined;
    const sent = this.lastSent(site);
    return sent !== undefined && !meansUnset(site.qualifiedField, sent);
  }

  private lastSent(site: Site): Json | undefined {
    return valueAt(this.readLastApplied(), pathOf(site));
  }

  private readLastApplied(): Json {
    if (this.lastApplied !== undefined) return this.lastApplied;
    const { live, builtIn } = this.input;
    try {
      const sent = parseJson(
        getString(live, 'metadata', 'annotations', LAST_APPLIED) ?? 'null',
      );
      this.lastApplied = isMap(sent)
        ? comparableForm(
            {
              ...sent,
              apiVersion: live.apiVersion,
              kind: live.kind,
            } as Manifest,
            builtIn,
          )
        : null;
    } catch {
      // Anyone can overwrite the annotation; then it is no evidence.
      this.lastApplied = null;
    }
    return this.lastApplied;
  }

  private isAssigned(site: Site): boolean {
    const { kind } = this.input.live;
    return (
      isAssignedMetadataKey(metadataKey(site) ?? '') ||
      ancestry(site).some(({ qualifiedField }) =>
        isAssignedField(kind, qualifiedField),
      )
    );
  }

  private isReplicas({ step, parent }: Site): boolean {
    return (
      this.input.scalable &&
      step === 'replicas' &&
      parent?.step === 'spec' &&
      !parent.parent?.parent
    );
  }
}
