import type {
  LoggerService,
  SchedulerService,
  SchedulerServiceTaskScheduleDefinition,
} from '@backstage/backend-plugin-api';
import type { Fence } from '../../database/Database';
import { FailureLog } from '../FailureLog';
import type { Leases } from './Leases';

export interface TaskServices {
  leases: Leases;
  logger: LoggerService;
  scheduler: SchedulerService;
}

/**
 * Frequent work for one replica at a time. It goes by a lease, since a global task that dies with its
 * replica stays locked until its timeout.
 */
export function scheduleLeasedTask(
  { leases, logger, scheduler }: TaskServices,
  id: string,
  frequency: SchedulerServiceTaskScheduleDefinition['frequency'],
  work: (signal: AbortSignal, fence: Fence) => Promise<void>,
): Promise<void> {
  const failures = new FailureLog(logger, `run ${id}`);
  return scheduler.scheduleTask({
    id,
    frequency,
    scope: 'local',
    timeout: { minutes: 2 },
    fn: async (signal: AbortSignal) => {
      const fence = leases.ofPeriodicWork;
      try {
        if (fence) await work(signal, fence);
      } catch (error) {
        // The scheduler counts a local task's failure, but does not log it.
        if (!signal.aborted) failures.log(error);
        throw error;
      }
    },
  });
}
