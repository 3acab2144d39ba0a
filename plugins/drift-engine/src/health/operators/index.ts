import type { Rules } from '../status';
import { ARGO_RULES } from './argo';
import { CLOUD_NATIVE_PG_RULES } from './cloudNativePg';
import { CLUSTER_API_RULES } from './clusterApi';
import { FLUX_RULES } from './flux';
import { KEDA_RULES } from './keda';
import { SECRET_RULES } from './secrets';

/** Only kinds that the general reading would misjudge need a rule. */
export const OPERATOR_RULES: Rules = {
  ...ARGO_RULES,
  ...CLOUD_NATIVE_PG_RULES,
  ...CLUSTER_API_RULES,
  ...FLUX_RULES,
  ...KEDA_RULES,
  ...SECRET_RULES,
};
