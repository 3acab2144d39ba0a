import { mockServices } from '@backstage/backend-test-utils';
import { temporaryFolder } from 'drift-testbed';
import { readdirSync, rmSync } from 'node:fs';
import { readPortalSecrets } from '../services/portalSecrets';
import { onEachDatabase, openDatabase } from './__testUtils__/databases';

jest.setTimeout(60_000);

onEachDatabase(connect => {
  let knex;
  beforeEach(() => {
    knex = connect();
  });
  afterEach(async () => {
    await knex.migrate.rollback({}, true);
    await knex.destroy();
  });
  const keyWith = async (...secrets) =>
    (await openDatabase(knex, secrets)).hashKey;

  it("keeps the last release's key, and no longer in clear", async () => {
    while (!(await knex.schema.hasTable('redacted_findings')))
      await knex.migrate.up();
    const value = 'ab'.repeat(32);
    await knex('settings').insert({ key: 'hashKey', value });

    expect([await keyWith('first'), await keyWith('first')]).toEqual([
      value,
      value,
    ]);
    expect(
      JSON.stringify([await knex('settings'), await knex('sealed_keys')]),
    ).not.toContain(value);
  });

  it('keeps the key while the credentials are rotated one at a time', async () => {
    const key = await keyWith('first', 'second');
    expect(await keyWith('second', 'third')).toBe(key);
    expect(await keyWith('third')).toBe(key);
  });

  it('gives a copy of the database another key, says so, and loses nothing', async () => {
    const key = await keyWith('first');
    const logger = mockServices.logger.mock();
    expect((await openDatabase(knex, ['guess'], logger)).hashKey).not.toBe(key);
    expect(logger.error).toHaveBeenCalledWith(
      expect.stringContaining('earlier credentials'),
    );
    expect(await keyWith('first', 'guess')).toBe(key);
  });

  it('gives replicas that start together one key', async () => {
    await knex.migrate.latest();
    const [one, other] = await Promise.all([
      keyWith('first'),
      keyWith('first'),
    ]);
    expect(one).toBe(other);
  });
});

describe("the portal's secrets", () => {
  const token = 'a-token-that-is-long-enough';
  const read = data => readPortalSecrets(mockServices.rootConfig({ data }));
  beforeEach(() => {
    process.env.XDG_STATE_HOME = temporaryFolder();
  });
  afterEach(() => rmSync(process.env.XDG_STATE_HOME, { recursive: true }));

  it('are its long credentials, but for those that other systems hold', async () => {
    const secrets = await read({
      integrations: {
        github: [{ host: 'a-host-with-a-long-name.example.com', token }],
      },
      backend: {
        database: { connection: { password: 'postgres' } },
        auth: { externalAccess: [{ options: { token: `${token}-of-ci` } }] },
      },
    });
    expect(secrets).toEqual([token]);
    expect(readdirSync(process.env.XDG_STATE_HOME)).toEqual([]);
  });

  it('are a key in a file without any, which still counts once there is one', async () => {
    const [inFile] = await read({});
    expect(inFile).toHaveLength(64);
    expect(await read({ drift: { hashKey: token } })).toEqual([token, inFile]);
  });
});
