import { waitFor } from 'drift-testbed';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { shareReads } from './shareReads';

it('gathers those who ask during a read, and gives none a value from before they asked', async () => {
  const batches = [];
  let finishFirst;
  const get = shareReads(async keys => {
    const round = batches.push(keys);
    if (round === 1) await new Promise(resolve => (finishFirst = resolve));
    return keys.map(key => `${key}${round}`);
  });
  const first = get('a');
  while (!finishFirst) await nextTurn();
  const later = [get('a'), get('b'), get('a')];
  finishFirst();
  expect(await Promise.all([first, ...later])).toEqual([
    'a1',
    'a2',
    'b2',
    'a2',
  ]);
  expect(batches).toEqual([['a'], ['a', 'b']]);
});

it('answers others while a read hangs', async () => {
  const read = jest.fn(keys =>
    keys.includes('hangs') ? new Promise(() => {}) : Promise.resolve(keys),
  );
  const get = shareReads(read);
  get('hangs');
  await waitFor(() => expect(read).toHaveBeenCalled());
  expect(await get('b')).toBe('b');
});

it('fails only the caller whose key cannot be read', async () => {
  const get = shareReads(async keys => {
    if (keys.includes('bad')) throw new Error('Bad key');
    return keys;
  });
  expect(await Promise.allSettled([get('good'), get('bad')])).toEqual([
    { status: 'fulfilled', value: 'good' },
    { status: 'rejected', reason: new Error('Bad key') },
  ]);
});
