import { startPostgres } from 'drift-testbed';
import createKnex from 'knex';
import { MIGRATIONS } from './Database';

jest.setTimeout(60_000);

let postgres;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres?.stop());

it.each(['better-sqlite3', 'pg'])(
  'migrates up, down and up again on %s',
  async client => {
    const connection =
      client === 'pg' ? postgres.connection : { filename: ':memory:' };
    const knex = createKnex({
      client,
      connection,
      useNullAsDefault: true,
      migrations: { directory: MIGRATIONS },
    });
    const entry = {
      at: '2030-01-01T00:00:00.000Z',
      type: 'finding.opened',
      entity_ref: 'component:default/web',
      details: '{}',
    };
    try {
      await knex.migrate.latest();
      await knex('journal').insert(entry);
      expect(await knex('journal')).toMatchObject([entry]);
      await knex.migrate.rollback({}, true);
      expect(await knex.schema.hasTable('journal')).toBe(false);
      await knex.migrate.latest();
      expect(await knex('journal')).toEqual([]);
    } finally {
      await knex.destroy();
    }
  },
);
