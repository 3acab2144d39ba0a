import { get, getString } from '../model/json';
import { type Manifest, groupKindOf } from '../model/manifest';

/** Why a declared object has no lasting counterpart to compare, if so. */
export function reasonNotToCompare(desired: Manifest): string | undefined {
  if (!desired.metadata.name) return 'The cluster generates its name';
  const annotation = (key: string) =>
    getString(desired, 'metadata', 'annotations', key);
  const helmHook = annotation('helm.sh/hook');
  if (
    (helmHook && helmHook !== 'crd-install') ||
    annotation('argocd.argoproj.io/hook')
  ) {
    return 'It is a deployment hook';
  }
  return undefined;
}

/** Why the object may be absent, if so. */
export function reasonForAbsence(desired: Manifest): string | undefined {
  const expires =
    groupKindOf(desired) === 'batch/Job' &&
    get(desired, 'spec', 'ttlSecondsAfterFinished') !== undefined;
  return expires
    ? 'The cluster removes this Job once it has finished'
    : undefined;
}
