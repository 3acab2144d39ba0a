import { getString } from '../../model/json';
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
  return undefined;
};

export const CLOUD_NATIVE_PG_RULES: Rules = {
  'postgresql.cnpg.io/Cluster': clusterHealth,
};
