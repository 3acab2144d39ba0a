import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { freePorts } from './ports';
import { Daemon, run } from './processes';
import { temporaryFolder } from './temporaryFolder';
import { waitFor } from './waitFor';

export interface Postgres {
  /** Knex's connection settings for the superuser. */
  connection: { host: string; port: number; user: string };
  dataFolder: string;
  /** Ends every connection, runs `meanwhile`, and starts again on the same data and port. */
  restart(meanwhile: () => Promise<unknown>): Promise<void>;
  stop(): Promise<void>;
}

/** PostgreSQL refuses to run as root, so root runs it in a user namespace, where it is nobody. */
function unprivileged(program: string, args: string[]): [string, string[]] {
  return process.getuid?.() === 0
    ? ['unshare', ['--user', program, ...args]]
    : [program, args];
}

/** A throwaway server from PATH, on loopback. */
export async function startPostgres(): Promise<Postgres> {
  const folder = temporaryFolder();
  const data = join(folder, 'data');
  const [port] = await freePorts(0);
  await run(
    ...unprivileged('initdb', [
      '-D',
      data,
      '--username=postgres',
      '--auth=trust',
      '--encoding=UTF8',
      '--no-locale',
      '--no-sync',
    ]),
  );
  const args = [
    '-D',
    data,
    '-h',
    '127.0.0.1',
    '-p',
    String(port),
    '-k',
    '',
    '-c',
    'fsync=off',
  ];
  const launch = async () => {
    const daemon = new Daemon(
      ...unprivileged('postgres', args),
      join(folder, 'postgres.log'),
    );
    await waitFor(
      () => {
        if (!daemon.log().includes('ready to accept connections'))
          throw new Error('PostgreSQL did not start');
      },
      { abortIf: () => daemon.assertRunning() },
    );
    return daemon;
  };
  let server = await launch();
  return {
    connection: { host: '127.0.0.1', port, user: 'postgres' },
    dataFolder: data,
    async restart(meanwhile) {
      server.signal('SIGINT');
      await server.ended;
      await meanwhile();
      server = await launch();
    },
    async stop() {
      await server.stop(2000);
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
