import DataLoader from 'dataloader';
import { BATCH_SIZE } from './batches';

/**
 * Gathers the keys that are asked for during one read into the next. Nothing is kept, so no caller
 * gets a value from before it asked. Callers may get the same object, and must not change it.
 * A read that takes longer than `patienceMs` no longer holds up the next.
 */
export function shareReads<Value>(
  read: (keys: string[]) => Promise<Value[]>,
  patienceMs = 50,
): (key: string) => Promise<Value> {
  let running: Promise<unknown> = Promise.resolve();

  const readApart = async (keys: readonly string[]) =>
    Promise.all(
      keys.map(key =>
        read([key]).then(
          ([value]) => value,
          (error: Error) => error,
        ),
      ),
    );
  async function readTogether(keys: readonly string[]) {
    const distinct = [...new Set(keys)];
    try {
      const values = await read(distinct);
      return keys.map(key => values[distinct.indexOf(key)]);
    } catch (error) {
      if (distinct.length === 1) throw error;
      // One caller's bad key must not fail the others.
      return readApart(keys);
    }
  }

  const loader = new DataLoader<string, Value>(
    keys => {
      const values = readTogether(keys);
      running = values.catch(() => {});
      return values;
    },
    {
      cache: false,
      maxBatchSize: BATCH_SIZE,
      batchScheduleFn(dispatch) {
        new Promise(start => {
          const timer = setTimeout(start, patienceMs);
          running.then(() => start(clearTimeout(timer)));
        }).then(() => setImmediate(dispatch));
      },
    },
  );
  return key => loader.load(key);
}
