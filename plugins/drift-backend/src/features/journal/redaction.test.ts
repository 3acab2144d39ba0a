import { startPostgres, temporaryFolder } from 'drift-testbed';
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { component, startPortal } from '../../__testUtils__/portal';
import { databaseConfig, report } from '../../__testUtils__/requests';

jest.setTimeout(120_000);

const folder = temporaryFolder();
let postgres;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(async () => {
  await postgres?.stop();
  rmSync(folder, { recursive: true, force: true });
});

describe.each(['sqlite', 'postgres'])('a redaction on %s', database => {
  const names = ['web', 'cart', 'later', 'returning', 'detailed', 'filed'];
  let portal;
  async function start() {
    const onDisk = {
      client: 'better-sqlite3',
      connection: { directory: folder },
    };
    portal = await startPortal(
      databaseConfig(database, postgres) || { backend: { database: onDisk } },
      { entities: names.map(name => component(name)) },
    );
    for (const name of names)
      await portal.until(name, { owner: expect.any(String) });
  }
  beforeAll(start);
  afterAll(() => portal?.stop());

  const asAdmin = (route, body?) =>
    portal.call('platform-admin', body ? 'POST' : 'GET', route, body);
  const redact = async (value, entityRef?) =>
    expect(
      await asAdmin('journal/redactions', {
        entityRef,
        value,
        reason: 'It leaked',
      }),
    ).toMatchObject({ status: 200 });
  const wholeJournal = async () =>
    JSON.stringify((await asAdmin('journal/export?format=json')).body);

  /** The bytes of the tables' files. */
  function filesOfDatabase() {
    if (database === 'postgres') {
      const { host, port, user } = postgres.connection;
      execFileSync('psql', [
        '-h',
        host,
        '-p',
        `${port}`,
        '-U',
        user,
        '-c',
        'checkpoint',
      ]);
    }
    const root =
      database === 'postgres' ? join(postgres.dataFolder, 'base') : folder;
    return Buffer.concat(
      readdirSync(root, { recursive: true, withFileTypes: true })
        .filter(
          file =>
            file.isFile() &&
            (database === 'postgres' || file.name.startsWith('drift')),
        )
        .map(file => readFileSync(join(file.parentPath, file.name))),
    );
  }

  it("reaches every entity, the switch's reason, and copies escaped as JSON", async () => {
    const text = 'wide"\\canary';
    await report(portal, 'web', { motd: `Use ${text}` });
    await report(portal, 'cart', {
      file: JSON.stringify({ login: text, pool: 12 }),
    });
    await asAdmin('writes/stop', { reason: `Somebody used ${text}` });
    await redact(text, 'web');

    expect((await portal.status('cart')).findings).toMatchObject([
      { live: '{"login":"(redacted)","pool":12}', masked: true },
    ]);
    expect((await asAdmin('writes/switch')).body.stopped.reason).toBe(
      'Somebody used (redacted)',
    );
    expect(await wholeJournal()).not.toContain('canary');
  });

  it('hides that text alone in later findings, also after a restart', async () => {
    const text = 'later-canary';
    await report(portal, 'later', { motd: text });
    await redact(text);
    await portal.stop();
    await start();

    expect(
      await report(portal, 'later', {
        banner: `Use ${text} now`,
        motd: 'harmless',
      }),
    ).toMatchObject([{ live: 'Use (redacted) now' }, { live: 'harmless' }]);
    expect(await wholeJournal()).not.toContain(text);
  });

  it('hides a value that returns, if its finding had resolved before', async () => {
    const text = 'returning-canary';
    await report(portal, 'returning', { motd: text });
    await report(portal, 'returning', {});
    await redact(text);
    expect(await report(portal, 'returning', { motd: text })).toMatchObject([
      { live: '(redacted)' },
    ]);
    expect(await wholeJournal()).not.toContain(text);
  });

  it("hides the text in a finding's detail and a target's problem, and journals no change for that", async () => {
    const text = 'detailed-canary';
    const resource = { kind: 'host', name: 'db' };
    const findings = [
      { resource, desired: text, detail: `It greets with ${text}` },
    ];
    await report(portal, 'detailed', {}, { findings });
    await redact(text);
    expect(await report(portal, 'detailed', {}, { findings })).toMatchObject([
      { desired: '(redacted)', detail: 'It greets with (redacted)' },
    ]);
    expect(await portal.journal('detailed')).toHaveLength(1);

    await report(portal, 'detailed', {}, { error: `Bad ${text}` });
    expect(
      (await portal.status('detailed')).targets[0].problem.message,
    ).toContain('Bad (redacted)');
  });

  it("leaves no trace in the database's files", async () => {
    const text = 'filed-canary';
    for (const motd of [text, `${text} again`, 'harmless'])
      await report(portal, 'filed', { motd });
    expect(filesOfDatabase().includes(text)).toBe(true);
    await redact(text);
    expect(filesOfDatabase().includes(text)).toBe(false);
  });

  it('refuses a text that nothing holds, and does not remember it', async () => {
    const body = { value: 'misspelt', reason: 'It leaked' };
    expect((await asAdmin('journal/redactions', body)).status).toBe(400);
    expect(await report(portal, 'web', { motd: 'misspelt' })).toMatchObject([
      { live: 'misspelt' },
    ]);
  });
});
