import { getList, getString } from '../model/json';
import type { Manifest } from '../model/manifest';
import type { Health } from './status';

/**
 * A deployer's verdict on an object, with what tells the state that it is about.
 *
 * @public
 */
export interface ReportedHealth extends Health {
  resourceVersion?: string;
  /** The deployer has looked at the object at this time or later. */
  asOf?: string;
}

/** A write in the same second as the verdict may have come after it. */
function isAboutPresentState(
  { resourceVersion, asOf = '' }: ReportedHealth,
  live: Manifest,
): boolean {
  if (resourceVersion) return resourceVersion === live.metadata.resourceVersion;
  const writes = getList(live, 'metadata', 'managedFields');
  return (
    writes.length > 0 &&
    writes.every(
      write => Date.parse(getString(write, 'time') ?? '') < Date.parse(asOf),
    )
  );
}

export function ifCurrent(
  reported: ReportedHealth | undefined,
  live: Manifest,
): Health | undefined {
  return reported && isAboutPresentState(reported, live)
    ? { status: reported.status, message: reported.message }
    : undefined;
}
