import { mockServices } from '@backstage/backend-test-utils';
import { startPostgres } from 'drift-testbed';
import createKnex from 'knex';
import { Database, MIGRATIONS } from '../Database';

const connectTo = (client, connection) =>
  createKnex({
    client,
    connection,
    useNullAsDefault: true,
    migrations: { directory: MIGRATIONS },
  });

const connectToSqlite = () =>
  connectTo('better-sqlite3', { filename: ':memory:' });

export const openDatabase = (
  knex = connectToSqlite(),
  secrets = ['a secret'],
  logger = mockServices.logger.mock(),
) => Database.create({ getClient: async () => knex }, secrets, logger);

/** Declares the tests once on SQLite and once on PostgreSQL. They get a function that connects. */
export function onEachDatabase(declare) {
  describe('on SQLite', () => {
    declare(connectToSqlite);
  });

  describe('on PostgreSQL', () => {
    let postgres;
    beforeAll(async () => {
      postgres = await startPostgres();
    });
    describe('with the server running', () => {
      declare(() => connectTo('pg', postgres.connection));
    });
    afterAll(() => postgres?.stop());
  });
}
