import { RenderSlot } from './RenderSlot';

it('leaves slots to others, however many of one owner’s renders loop', async () => {
  const loop = Promise.withResolvers();
  let started = 0;
  const looping = Array.from({ length: 40 }, () =>
    RenderSlot.run('storefront', () => {
      started++;
      return loop.promise;
    }),
  );
  expect(await RenderSlot.run('billing', async () => started)).toBe(8);
  loop.resolve();
  await Promise.all(looping);
  expect(started).toBe(40);
}, 30_000);

it('lets a render begin while those of several owners loop', async () => {
  const loop = Promise.withResolvers();
  const looping = Array.from({ length: 16 }, (_, index) =>
    RenderSlot.run(`team-${index % 2}`, () => loop.promise),
  );
  expect(await RenderSlot.run('billing', async () => 'done')).toBe('done');
  loop.resolve();
  await Promise.all(looping);
}, 30_000);
