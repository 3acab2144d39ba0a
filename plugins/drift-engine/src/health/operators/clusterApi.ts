import { awaitGeneration, getNumber, statusCount } from '../fields';
import { degraded, healthy, type Rules } from '../status';

export const CLUSTER_API_RULES: Rules = {
  'cluster.x-k8s.io/MachineHealthCheck': live => {
    const expected = getNumber(live, 'status', 'expectedMachines');
    if (expected === undefined) return undefined;
    const current = statusCount(live, 'currentHealthy');
    const message = `${current} of ${expected} machines are healthy`;
    return (
      awaitGeneration(live) ??
      (current < expected ? degraded(message) : healthy(message))
    );
  },
};
