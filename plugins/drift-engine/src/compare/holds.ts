import { formatPath } from '../model/fieldPath';
import { isEqual } from '../model/json';
import { type Mismatch, pathOf } from './site';
import type { Evidence } from './verdict';

/**
 * The field manager of what Drift writes to make a deployer leave something alone.
 *
 * @public
 */
export const HOLD_MANAGER = 'backstage-drift-hold';

/**
 * A JSON pointer to nothing, which marks an ignore rule as part of a hold.
 *
 * @public
 */
export const HOLD_MARK = `/${HOLD_MANAGER}`;

/** Such a rule binds the deployer alone: Drift goes on showing what it covers. */
export const isHoldRule = (pointers: string[] = []) =>
  pointers.includes(HOLD_MARK);

const DEPLOYER_API = /^(argoproj\.io|\w+\.toolkit\.fluxcd\.io)\//;
const HELD_FIELD =
  /^spec\.(suspend|(driftDetection\.)?ignore|ignoreDifferences|syncWindows|syncPolicy\.(syncOptions|automated\.enabled))$/;

/** Anyone can write under the manager's name, so it excuses few of the fields that Git declares. */
export function isHold(
  { live, ownership, lastApplied }: Evidence,
  { site, type, desired }: Mismatch,
): boolean {
  const mayBe =
    type === 'added' ||
    (DEPLOYER_API.test(live.apiVersion) &&
      HELD_FIELD.test(formatPath(pathOf(site))) &&
      isEqual(lastApplied.valueAt(site), desired));
  const owners = mayBe ? ownership.ownersOf(site) : [];
  return (
    owners.length > 0 && owners.every(({ manager }) => manager === HOLD_MANAGER)
  );
}
