import type { Deployer } from 'backstage-plugin-drift-common';
import { type Json, resourceKey } from 'backstage-plugin-drift-engine';
import type { GrantSubject } from './scopes/coverage';

export type DeployerAddress = NonNullable<Deployer['resource']>;

/** A pause as one Application, Kustomization or HelmRelease has it. */
export interface PushedPause {
  address: DeployerAddress;
  entityRef: string;
  target: string;
  exceptionId: string;
  subject?: GrantSubject;
  /** Stored before the object is touched: what to put back. Null stands for an absent field. */
  original?: { uid: Json; value: Json };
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

export const keyOfDeployer = (address: DeployerAddress) =>
  `${address.cluster ?? address.instance} ${resourceKey(address)}`;

export const isArgo = ({ kind }: DeployerAddress) => kind === 'Application';
