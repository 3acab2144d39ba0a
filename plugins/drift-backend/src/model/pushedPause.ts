import { type JsonMap, resourceKey } from 'backstage-plugin-drift-engine';
import type { DeploymentAddress } from 'backstage-plugin-drift-node';
import type { GrantSubject } from './scopes/coverage';

/** A pause as one deployment has it. */
export interface PushedPause {
  address: DeploymentAddress;
  entityRef: string;
  target: string;
  exceptionId: string;
  subject?: GrantSubject;
  /** Stored before the object is touched: what the deployer needs to release it. */
  original?: JsonMap;
  /** The object has been seen paused. */
  holds?: boolean;
  /** Somebody resumed it during the pause. */
  isLifted?: boolean;
  /** Those of the target when the pause was pushed. */
  namespaces?: string[];
  /** Why it does not hold, with what to commit instead. */
  obstacle?: {
    reason: string;
    snippet?: string;
    retryAt?: string;
    waitMs?: number;
  };
}

export const keyOfDeployer = (address: DeploymentAddress) =>
  `${address.cluster ?? address.instance} ${resourceKey(address)}`;
