import { get, getList } from '../model/json';
import type { Manifest } from '../model/manifest';
import { lastAppliedOf } from '../normalize/quirks';
import { controllerClaimOn } from './claims';

const appliers = (live: Manifest) =>
  getList(live, 'metadata', 'managedFields').filter(
    entry => get(entry, 'operation') === 'Apply',
  );

/**
 * Whether a server-side apply owns the field that these names lead to.
 *
 * @public
 */
export function isApplied(live: Manifest, at: string[]): boolean {
  return appliers(live).some(entry =>
    get(entry, 'fieldsV1', ...at.map(name => `f:${name}`)),
  );
}

/**
 * Whether whatever deploys the object would set this field back, or fail on a conflict over it.
 *
 * @public
 */
export function wouldBeReset(live: Manifest, at: string[]): boolean {
  if (isApplied(live, at)) return true;
  if (!controllerClaimOn([live])) return false;
  const declared = lastAppliedOf(live) ?? (appliers(live).length ? {} : live);
  return get(declared, ...at) !== undefined;
}
