import { resourceKey } from 'backstage-plugin-drift-engine';
import type {
  DeploymentAddress,
  Hold,
  HoldObstacle,
} from 'backstage-plugin-drift-node';
import type { GrantSubject } from '../scopes/coverage';
import type { MadeEdit } from './edits';

/** What one exception has written, or could not write, for one deployment. */
export interface StoredHold {
  exceptionId: string;
  address: DeploymentAddress;
  entityRef: string;
  target: string;
  /** What the scopes are asked about, also once the target is gone. */
  subject?: GrantSubject;
  namespaces: string[];
  /** Stored before they are written. */
  edits: MadeEdit[];
  held?: Omit<Hold, 'edits'>;
  /** Something took an edit away. Drift does not fight that. */
  isLifted?: boolean;
  obstacle?: HoldObstacle;
  /** The last write that failed. */
  failure?: { reason: string; retryAt: string; waitMs: number };
}

export const keyOfDeployment = (address: DeploymentAddress) =>
  `${address.cluster ?? address.instance} ${resourceKey(address)}`;

export const idOfHold = ({
  exceptionId,
  address,
}: Pick<StoredHold, 'exceptionId' | 'address'>) =>
  `${exceptionId} ${keyOfDeployment(address)}`;

/** Holds on one deployment can need the same edit, which stays until the last of them ends. */
export const editsBeside = (
  hold: Pick<StoredHold, 'exceptionId' | 'address'>,
  all: StoredHold[],
) =>
  all
    .filter(
      ({ exceptionId, address }) =>
        exceptionId !== hold.exceptionId &&
        keyOfDeployment(address) === keyOfDeployment(hold.address),
    )
    .flatMap(({ edits }) => edits);
