import { openDatabase } from '../../database/__testUtils__/databases';
import { renewViewer } from '../../database/viewers';
import { RecordingQueue } from './RecordingQueue';

const never = () => new Promise(() => {});

it('lets an entity whose page is open pass the queue, and nobody wait for ever', async () => {
  const { knex } = await openDatabase();
  await renewViewer(
    knex,
    { entityRef: 'viewed', userRef: 'developer' },
    '3000',
    '3000',
  );
  const queue = new RecordingQueue(knex);
  const order = [];
  const record = name => queue.run(name, async () => order.push(name));
  for (const name of ['stuck', 'also stuck']) queue.run(name, never);
  await Promise.all([record('unviewed'), record('viewed')]);
  expect(order).toEqual(['viewed', 'unviewed']);
  await knex.destroy();
});
