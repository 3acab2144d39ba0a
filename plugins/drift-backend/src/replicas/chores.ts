import type { SchedulerServiceTaskScheduleDefinition } from '@backstage/backend-plugin-api';
import type { Core } from '../Core';
import type { Fence } from '../database/Database';

/**
 * Frequent work for one replica at a time. It goes by a lease, since a global task that dies with its
 * replica stays locked until its timeout.
 */
export function scheduleChore(
  { leases, scheduler }: Pick<Core, 'leases' | 'scheduler'>,
  id: string,
  frequency: SchedulerServiceTaskScheduleDefinition['frequency'],
  work: (signal: AbortSignal, fence: Fence) => Promise<void>,
): Promise<void> {
  return scheduler.scheduleTask({
    id,
    frequency,
    scope: 'local',
    timeout: { minutes: 2 },
    fn: (signal: AbortSignal) => {
      const fence = leases.ofChores;
      return fence && work(signal, fence);
    },
  });
}
