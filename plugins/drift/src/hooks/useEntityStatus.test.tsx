import { signalApiRef } from '@backstage/plugin-signals-react';
import { TestApiProvider } from '@backstage/test-utils';
import { act, renderHook } from '@testing-library/react';
import { refuse } from '../__fixtures__/api';
import {
  DAY,
  ENTITY_REF,
  exception,
  fromNow,
  status,
} from '../__fixtures__/builders';
import { statuses } from '../__fixtures__/statuses';
import { fakeSignals, mockApi } from '../__testUtils__/renderDrift';
import { driftApiRef } from '../api/DriftApi';
import { useEntityStatus } from './useEntityStatus';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

const wait = ms => act(() => jest.advanceTimersByTimeAsync(ms));

async function setUp({ first = statuses.synced, signals = undefined } = {}) {
  const api = mockApi(first);
  const apis = signals
    ? [
        [driftApiRef, api],
        [signalApiRef, signals],
      ]
    : [[driftApiRef, api]];
  const hook = renderHook(useEntityStatus, {
    initialProps: ENTITY_REF,
    wrapper: ({ children }) => (
      <TestApiProvider apis={apis}>{children}</TestApiProvider>
    ),
  });
  await wait(0);
  const load = api.getEntityStatus;

  function holdNextAnswer() {
    let release;
    load.mockReturnValueOnce(
      new Promise(resolve => {
        release = resolve;
      }),
    );
    return answer => act(async () => release(answer));
  }
  return {
    ...hook,
    load,
    holdNextAnswer,
    sync: () => hook.result.current.loaded?.value.sync,
  };
}

it('refetches at once on the entity’s own signal', async () => {
  const signals = fakeSignals();
  const { load, sync } = await setUp({ signals });
  load.mockResolvedValue(statuses.drifted);

  await signals.announce('drift:component:default/worker');
  expect(sync()).toBe('Synced');
  await signals.announce();
  expect(sync()).toBe('OutOfSync');
});

it('follows a burst of signals with a single further request', async () => {
  const signals = fakeSignals();
  const { load, sync, holdNextAnswer } = await setUp({ signals });
  const answer = holdNextAnswer();
  for (let sent = 0; sent < 20; sent++) await signals.announce();
  load.mockResolvedValue(statuses.excepted);

  await answer(statuses.drifted);
  expect(sync()).toBe('OutOfSync');
  await wait(500);
  expect(sync()).toBe('Excepted');
  expect(load).toHaveBeenCalledTimes(3);
});

it('catches up on a change made while the socket was opening', async () => {
  const { load, sync } = await setUp({ signals: fakeSignals() });
  load.mockResolvedValue(statuses.drifted);
  await wait(1500);
  expect(sync()).toBe('OutOfSync');
});

it('asks only twice more if no signal comes', async () => {
  const { load } = await setUp({ signals: fakeSignals() });
  await wait(9_900);
  expect(load).toHaveBeenCalledTimes(3);
});

it('polls in an app without signals', async () => {
  const { load, sync } = await setUp();
  load.mockResolvedValue(statuses.drifted);
  await wait(9_900);
  expect(sync()).toBe('Synced');
  await wait(100);
  expect(sync()).toBe('OutOfSync');
});

it('refetches when the browser tab is shown again', async () => {
  const { load, sync } = await setUp();
  load.mockResolvedValue(statuses.drifted);
  await act(async () =>
    document.dispatchEvent(new Event('visibilitychange', { bubbles: true })),
  );
  expect(sync()).toBe('OutOfSync');
});

it('refetches once when an exception ends, even if the backend lags', async () => {
  const exceptions = [3000, 90 * DAY].map(ms =>
    exception({ state: 'approved', expiresAt: fromNow(ms) }),
  );
  const { load } = await setUp({ first: status({ exceptions }) });
  await wait(2900);
  expect(load).toHaveBeenCalledTimes(1);
  await wait(500);
  expect(load).toHaveBeenCalledTimes(2);
  await wait(5000);
  expect(load).toHaveBeenCalledTimes(2);
});

it('gives up on a hung request, and discards its late answer', async () => {
  const { result, load, sync, holdNextAnswer } = await setUp();
  const answerLate = holdNextAnswer();
  await wait(18_000);
  expect(result.current.failure.message).toMatch(/did not answer/);
  expect(load.mock.lastCall[1].aborted).toBe(true);

  load.mockResolvedValue(statuses.drifted);
  await wait(10_000);
  await answerLate(statuses.synced);
  expect(sync()).toBe('OutOfSync');
  expect(result.current.failure).toBeUndefined();
});

it('never shows one entity’s status for another', async () => {
  const { rerender, sync, holdNextAnswer } = await setUp();
  const answerForWeb = holdNextAnswer();
  await wait(10_000);
  const answerForWorker = holdNextAnswer();

  rerender('component:default/worker');
  expect(sync()).toBeUndefined();
  await answerForWorker(statuses.drifted);
  await answerForWeb(statuses.synced);
  expect(sync()).toBe('OutOfSync');
});

it('drops the data when access is lost', async () => {
  const { result, load } = await setUp();
  load.mockRejectedValue(await refuse(403, 'Denied').catch(error => error));
  await wait(10_000);
  expect(result.current).toMatchObject({
    loaded: undefined,
    failure: { type: 'forbidden' },
  });
});

it('stops when unmounted', async () => {
  const signals = fakeSignals();
  const { load, unmount } = await setUp({ signals });
  unmount();
  await wait(60_000);
  expect(load).toHaveBeenCalledTimes(1);
  expect(signals.subscriptions.size).toBe(0);
});
