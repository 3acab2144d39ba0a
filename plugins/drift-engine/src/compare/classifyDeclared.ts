import { valueAt } from '../model/fieldPath';
import { type Json, isEmpty, isEqual } from '../model/json';
import { isSameDuration } from '../normalize/duration';
import { isZero, meansUnset } from '../normalize/emptyValues';
import { comparableForm } from '../normalize/quirks';
import { couldComeFromRuntimeClass } from './admission';
import { isAppendedTo } from './appended';
import { diffValues } from './diffValues';
import { overwritesTrackingKey } from './managers';
import {
  type Mismatch,
  type Site,
  isInsideAtomic,
  isOwnMetadata,
  metadataKey,
  pathOf,
} from './site';
import { type Evidence, NOISE, type Verdict, driftBy } from './verdict';

const DROPPED: Verdict = {
  is: 'notCompared',
  reason:
    'The server accepted this field and dropped it; its feature gate may be off',
};

/** A value that Git declares must match, whoever wrote it. */
export function classifyDeclared(
  evidence: Evidence,
  mismatch: Mismatch,
): Verdict {
  const { site, type, desired, live } = mismatch;
  const owners = evidence.ownership.ownersOf(site);
  const owner = owners.find(({ role }) => role !== 'deployer') ?? owners.at(0);
  // Go's encoder leaves out empty values, and reads their absence back as the same.
  const rewriter =
    type === 'removed' &&
    !site.qualifiedField &&
    !site.schema.builtIn &&
    !isOwnMetadata(site) &&
    // A removal records no writer, so it may as well be that person's.
    !evidence.ownership.isEditedByHand &&
    (isZero(desired) || isEmpty(desired)) &&
    owner?.role !== 'other' &&
    !isUndeployed(evidence, site) &&
    evidence.ownership.rewriter;
  if (rewriter)
    return {
      is: 'notCompared',
      reason: `It is empty in Git, and absent since ${rewriter} wrote the object back`,
    };
  if (
    owner?.role === 'controller' &&
    isAppendedTo(mismatch) &&
    !isUndeployed(evidence, site)
  )
    return { is: 'ownedByOthers', manager: owner.manager };
  if (type === 'removed' && !isInsideAtomic(site)) {
    // A removal ends the ownership too, so a field that is still owned was dropped by the server.
    if (owner && isZero(desired) && site.qualifiedField) return NOISE;
    return wasDropped(evidence, site)
      ? DROPPED
      : unattributed(evidence, site, desired);
  }
  if (!owner) {
    // Git sends nothing here, so admission is free to fill it in.
    const isAdmitted =
      evidence.ownership.isRecorded && meansUnset(site.qualifiedField, desired);
    return isAdmitted ? NOISE : unattributed(evidence, site, desired);
  }
  if (owner.role === 'deployer' && couldComeFromRuntimeClass(mismatch))
    return NOISE;
  if (
    isOwnMetadata(site) &&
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

/** Whether a record shows that the deployer last sent something else than Git has now. */
function isUndeployed(
  { declared, lastApplied, record, builtIn }: Evidence,
  site: Site,
): boolean {
  const sent = record.sent
    ? comparableForm(record.sent, builtIn)
    : lastApplied.object;
  const path = pathOf(site);
  return (
    sent !== null && !isEqual(valueAt(sent, path), valueAt(declared, path))
  );
}

function wasDropped(evidence: Evidence, site: Site): boolean {
  // The server also clears the fields that a Service's new type has no use for, and that is drift.
  return (
    Boolean(site.qualifiedField) &&
    evidence.live.kind !== 'Service' &&
    evidence.ownership.isClaimed(site)
  );
}

/** Nobody is on record, but if the deployer last sent Git's value, the change came after it. */
function unattributed(
  evidence: Evidence,
  site: Site,
  desired: Json | undefined,
): Verdict {
  const sent = evidence.lastApplied.valueAt(site);
  return {
    is: 'drift',
    cause:
      sent !== undefined && !diffValues(site, desired, sent).length
        ? 'live-edit'
        : 'unknown',
  };
}
