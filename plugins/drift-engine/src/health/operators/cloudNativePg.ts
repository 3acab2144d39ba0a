import { getString } from '../../model/json';
import { readPhase } from '../phases';
import { suspended, type Rule, type Rules } from '../status';

const SUSPENDING_ANNOTATIONS = {
  'cnpg.io/hibernation': 'on',
  'cnpg.io/reconciliationLoop': 'disabled',
};

const clusterHealth: Rule = live => {
  for (const [key, value] of Object.entries(SUSPENDING_ANNOTATIONS)) {
    if (getString(live, 'metadata', 'annotations', key) === value) {
      return suspended(`Suspended by the annotation ${key}`);
    }
  }
  // Its phases are sentences. In the good one, the conditions say more.
  if (getString(live, 'status', 'phase') === 'Cluster in healthy state')
    return undefined;
  return readPhase(live, {
    Progressing: [
      'Applying configuration',
      'Creating a new replica',
      'Online upgrade in progress',
      'Primary instance is being restarted in-place',
      'Primary instance is being restarted without a switchover',
      'Promoting to primary cluster',
      'Setting up primary',
      'Switchover in progress',
      'Upgrading cluster',
      'Upgrading Postgres major version',
      'Waiting for the instances to become active',
    ],
    Degraded: [
      'Cluster has incomplete or invalid image catalog',
      'Cluster is unrecoverable and needs manual intervention',
      'Failing over',
      'Unable to create required cluster objects',
      'Waiting for user action',
    ],
  });
};

export const CLOUD_NATIVE_PG_RULES: Rules = {
  'postgresql.cnpg.io/Cluster': clusterHealth,
};
