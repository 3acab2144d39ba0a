import type { Finding } from '../model/finding';
import type { JsonMap } from '../model/json';
import type { Manifest } from '../model/manifest';
import type { LastApplied } from './lastApplied';
import type { Owner, Ownership } from './ownership';
import type { Site } from './site';

export type Verdict =
  | { is: 'noise' }
  | {
      is: 'drift';
      cause: Finding['cause'];
      owner?: Owner;
      isAdmitted?: boolean;
    }
  | { is: 'ownedByOthers'; manager: string }
  | { is: 'notCompared'; reason: string };

/** What a deployer has on record of an object. */
export interface DeployerRecord {
  /** As Helm last sent it, in a release that succeeded. */
  sent?: Manifest;
  /** Argo CD or Flux has applied this very revision, with its present settings. */
  isDeployed?: boolean;
}

/** What is known about how the live object came to be. */
export interface Evidence {
  live: Manifest;
  /** In its comparable form. */
  declared: JsonMap;
  builtIn: boolean;
  record: DeployerRecord;
  ownership: Ownership;
  lastApplied: LastApplied;
  /** The server's Kubernetes 1.x. */
  minorVersion: number;
  isReplicas(site: Site): boolean;
}

export const NOISE: Verdict = { is: 'noise' };

const CAUSES = {
  controller: 'controller',
  deployer: 'unknown',
  other: 'live-edit',
} as const;

export const driftBy = (owner: Owner): Verdict => ({
  is: 'drift',
  cause: CAUSES[owner.role],
  owner,
});
