import type { Target } from 'backstage-plugin-drift-common';
import { isDeepStrictEqual } from 'node:util';

type Revised = Pick<Target, 'revision' | 'deployedRevision' | 'revisions'>;

/** A revision for each of a target's sources. */
export type Position = Array<string | undefined>;

export const positionOf = (target: Revised = {}): Position =>
  (target.revisions ?? [target]).map(({ revision }) => revision);

export const deployedPositionOf = (target: Revised = {}): Position =>
  (target.revisions ?? [target]).map(
    ({ deployedRevision }) => deployedRevision,
  );

export const isSameRevision = (a?: Revised, b?: Revised) =>
  isDeepStrictEqual(positionOf(a), positionOf(b));

/** Whether each source is at the revision that `record` names as deployed. */
export const isDeployedRevision = (target?: Revised, record = target) =>
  isDeepStrictEqual(positionOf(target), deployedPositionOf(record));
