import { QueryObserver } from '@tanstack/react-query';
import { RequestCache } from './RequestCache';

it("refetches an entity's journal when its findings change, and never waits for it", async () => {
  const entityRef = 'component:default/web';
  const cache = RequestCache.of({});
  const watch = (id, queryFn) =>
    new QueryObserver(cache.client, {
      queryKey: [id, { entityRef }],
      queryFn,
    }).subscribe(() => {});
  let findings = [];
  const journal = jest.fn(() => new Promise(() => {}));
  const stops = [
    watch('getEntityStatus', async () => ({
      loaded: { value: { entityRef, findings, targets: [] } },
    })),
    watch('listJournal', journal),
  ];
  const signal = async () => {
    await cache.refreshEntity(entityRef);
    await new Promise(resolve => setTimeout(resolve));
  };

  await signal();
  await signal();
  expect(journal).toHaveBeenCalledTimes(1);
  findings = [{ id: 'new' }];
  await signal();
  expect(journal).toHaveBeenCalledTimes(2);
  stops.forEach(stop => stop());
  cache.client.clear();
});
