import { getList } from '../../model/json';
import { conditionsIn, fromCondition, matchConditions } from '../conditions';
import type { Rules } from '../status';

/** cert-manager and External Secrets. */
export const SECRET_RULES: Rules = {
  // While a certificate is being issued, Ready=False names the fault being mended.
  'cert-manager.io/Certificate': live =>
    matchConditions(live, {
      'Issuing=True': 'Progressing',
      'Issuing=False/Failed': 'Degraded',
    }),
  // Older releases append a condition per change, and only the last one holds.
  'external-secrets.io/ClusterExternalSecret': live => {
    const [last] = conditionsIn({
      conditions: getList(live, 'status', 'conditions').slice(-1),
    });
    const isReady = last?.type === 'Ready' && last.status === 'True';
    return fromCondition(isReady ? 'Healthy' : 'Degraded', last);
  },
};
