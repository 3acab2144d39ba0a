import { type FieldPath, valueAt } from '../model/fieldPath';
import { type Json, get, isEqual } from '../model/json';
import { isSameDuration } from '../normalize/duration';
import { isSameQuantity } from '../normalize/quantity';
import { comparableForm } from '../normalize/quirks';
import { isAppendedTo } from './appended';
import type { Owner } from './ownership';
import { type Mismatch, pathOf } from './site';
import type { Evidence } from './verdict';

/** See `PAST_THE_RECORD`. */
export const DEPLOYED_BY_DRIFT = 'backstage-drift-deployed';

const HELM = /^(helm|terraform-provider-helm)/;
const RECONCILER = /^(argocd-|kustomize-controller)/;
const FLUX_HOLD = 'kustomize.toolkit.fluxcd.io/reconcile';

/** `registry/team/app:1.0@sha256:…` as `app:1.0`. */
const nameAndTag = (image: string) => image.split('@')[0].split('/').at(-1);

const isResource = (path: FieldPath) =>
  path.at(-2) === 'requests' || path.at(-2) === 'limits';

function isRespelt({ site, desired, live }: Mismatch): boolean {
  return (
    !site.schema.builtIn &&
    (isSameDuration(desired, live) ||
      (isResource(pathOf(site)) &&
        isSameQuantity(String(desired), String(live), false)))
  );
}

/** An image that is mirrored or pinned, rounded resources, or an appended item. */
function isUsualRewrite(mismatch: Mismatch): boolean {
  const { site, desired, live } = mismatch;
  if (site.step !== 'image')
    return isResource(pathOf(site)) || isAppendedTo(mismatch);
  const [declared, running] = [String(desired), String(live)];
  const [wanted, found] = [declared, running].map(nameAndTag);
  if (declared.includes('@'))
    return declared.split('@')[1] === running.split('@')[1];
  return (
    wanted === found ||
    (running.includes('@') && wanted?.split(':')[0] === found)
  );
}

/** Whether the deployer sent Git's value and got another, which only admission can have done. */
export function isRewrittenByAdmission(
  { live, declared, lastApplied, ownership, record, builtIn }: Evidence,
  mismatch: Mismatch,
  { role, manager, applied, keepsLastApplied, time = '' }: Owner,
): boolean {
  const { site, type } = mismatch;
  const path = pathOf(site);
  const item = path.findIndex(step => typeof step === 'number');
  if (role !== 'deployer' || (type !== 'changed' && item < 0)) return false;
  if (isRespelt(mismatch)) return true;
  if ((ownership.timeOf(DEPLOYED_BY_DRIFT) ?? '') >= (time || '0'))
    return false;
  // A list without keys is sent, and owned, as a whole.
  const whole = item < 0 ? path : path.slice(0, item);
  const agrees = (sent: Json | undefined) =>
    sent !== undefined &&
    isEqual(valueAt(sent, whole), valueAt(declared, whole));
  // A server-side apply of an edited export sends the old record along.
  if (keepsLastApplied && !applied && lastApplied.isPresent)
    return agrees(lastApplied.object);
  if (HELM.test(manager))
    return agrees(record.sent && comparableForm(record.sent, builtIn));
  // A revision says less than a copy does, so the change must also look like admission's.
  return (
    Boolean(record.isDeployed) &&
    RECONCILER.test(manager) &&
    // Flux reports the revision as applied although it has skipped a held object.
    get(live, 'metadata', 'annotations', FLUX_HOLD) !== 'disabled' &&
    isUsualRewrite(mismatch)
  );
}
