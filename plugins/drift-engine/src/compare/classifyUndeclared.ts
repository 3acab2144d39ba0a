import type { Json } from '../model/json';
import {
  isAssignedField,
  isAssignedMetadataKey,
} from '../normalize/assignedFields';
import { DEFAULTS_MINOR_VERSION, builtInDefaults } from '../normalize/defaults';
import { meansUnset } from '../normalize/emptyValues';
import { couldComeFromRuntimeClass } from './admission';
import { isProductKey, isTrackingKey } from './managers';
import type { Owner } from './ownership';
import {
  type Mismatch,
  type Site,
  ancestry,
  isInsideAtomic,
  isOwnMetadata,
  labelKey,
  metadataKey,
} from './site';
import { type Evidence, NOISE, type Verdict, driftBy } from './verdict';

/** A value that Git leaves out is drift if a person or an earlier revision put it there. */
export function classifyUndeclared(
  evidence: Evidence,
  mismatch: Mismatch,
): Verdict {
  const { site, live } = mismatch;
  const isTracking = isTrackingKey(labelKey(site) ?? '', !isOwnMetadata(site));
  if (!evidence.ownership.isRecorded) {
    return isAssigned(evidence, site, live) || isTracking
      ? NOISE
      : { is: 'drift', cause: 'unknown' };
  }
  const owners = evidence.ownership.ownersOf(site);
  const key =
    site.parent?.step === 'finalizers' ? String(live) : labelKey(site);
  const controller = owners.find(
    ({ role, manager }) =>
      role === 'controller' || isProductKey(manager, key ?? ''),
  );
  if (controller) return { is: 'ownedByOthers', manager: controller.manager };
  const owner = owners.find(({ role }) => role === 'other') ?? owners.at(0);
  // A write to `scale` can leave no owner; anything else without one is a default or admission.
  if (!owner)
    return evidence.isReplicas(site)
      ? { is: 'drift', cause: 'live-edit' }
      : NOISE;
  if (owner.role === 'other') return driftBy(owner);
  return isTracking || couldComeFromRuntimeClass(mismatch)
    ? NOISE
    : classifyLeftover(evidence, site, live, owner);
}

/** A deployer owns it: either an earlier revision sent it, or the server filled it in. */
function classifyLeftover(
  evidence: Evidence,
  site: Site,
  live: Json | undefined,
  owner: Owner,
): Verdict {
  const sent = wasSent(evidence, site, owner);
  if (sent) return driftBy(owner);
  if (isAssigned(evidence, site, live)) return NOISE;
  const knownDefault = builtInDefaults.get(site.qualifiedField ?? '');
  const isStructField =
    typeof site.step === 'string' && site.parent!.schema.declares(site.step);
  const couldBeDefault =
    isStructField &&
    (knownDefault === undefined || typeof knownDefault === 'function');
  if (sent === false)
    return couldBeDefault || isInsideAtomic(site) ? NOISE : driftBy(owner);
  const { minorVersion } = evidence;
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
function wasSent(
  evidence: Evidence,
  site: Site,
  owner: Owner,
): boolean | undefined {
  if (owner.applied) return isInsideAtomic(site) ? undefined : true;
  if (!owner.keepsLastApplied || !evidence.lastApplied.isPresent)
    return undefined;
  const sent = evidence.lastApplied.valueAt(site);
  return sent !== undefined && !meansUnset(site.qualifiedField, sent);
}

function isAssigned(
  evidence: Evidence,
  site: Site,
  live: Json | undefined,
): boolean {
  // Only a manifest can make a Service headless.
  if (site.qualifiedField === 'ServiceSpec.clusterIP' && live === 'None')
    return false;
  const { kind } = evidence.live;
  return (
    isAssignedMetadataKey(metadataKey(site) ?? '') ||
    ancestry(site).some(({ qualifiedField }) =>
      isAssignedField(kind, qualifiedField),
    )
  );
}
