import { mockServices } from '@backstage/backend-test-utils';
import { scheduleLeasedTask } from './leasedTasks';

it('logs once why a chore keeps failing', async () => {
  const logger = mockServices.logger.mock();
  const scheduler = mockServices.scheduler.mock();
  const leases = { ofPeriodicWork: { name: 'unshared' } };
  await scheduleLeasedTask(
    { leases, logger, scheduler },
    'sweep',
    {},
    async () => {
      throw new Error('No broom');
    },
  );
  const [[{ fn }]] = scheduler.scheduleTask.mock.calls;
  for (let round = 0; round < 2; round++)
    await expect(fn(new AbortController().signal)).rejects.toThrow('No broom');
  expect(logger.error.mock.calls).toEqual([
    ['Could not run sweep: No broom', expect.any(Error)],
  ]);
});
