import {
  onEachDatabase,
  openDatabase,
} from '../../database/__testUtils__/databases';
import { ReplicaBroadcast } from './ReplicaBroadcast';

jest.setTimeout(60_000);

onEachDatabase(connect => {
  let knex;
  beforeAll(async () => ({ knex } = await openDatabase(connect())));
  afterAll(() => knex.destroy());

  it('hands each request to each replica once', async () => {
    const heard = [[], []];
    const relays = heard.map(
      list =>
        new ReplicaBroadcast(knex, { hasPeers: true }, one => list.push(one)),
    );
    const receive = () => Promise.all(relays.map(relay => relay.receive()));
    await relays[0].send('web');
    await receive();
    await relays[1].send('shop');
    await receive();
    await receive();
    expect(heard).toEqual([
      ['web', 'shop'],
      ['web', 'shop'],
    ]);
  });
});
