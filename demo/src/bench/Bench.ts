import {
  PortalProcess,
  type Postgres,
  freePorts,
  run,
  startPostgres,
  waitFor,
} from 'drift-testbed';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CHECKOUT } from '../options';
import { type Fleet, USERS } from './Fleet';
import type { Reading } from './probe';

const PATIENTLY = { timeoutMs: 20 * 60_000, intervalMs: 250 };
const QUIET_CPU_MS = 150;

/** A portal on a PostgreSQL of its own, whose catalog has the fleet and which scans only when told to. */
export class Bench {
  static async start(
    fleet: Fleet,
    folder: string,
    profileFolder?: string,
  ): Promise<Bench> {
    const { cluster, repository } = fleet;
    const postgres = await startPostgres();
    const [port] = await freePorts(0);
    const options = {
      token: randomBytes(24).toString('hex'),
      subject: 'bench',
    };
    const portal = await PortalProcess.start({
      folder,
      port,
      nodeFlags: [
        ...[
          '--expose-gc',
          '--require',
          join(CHECKOUT, 'demo/src/bench/probe.ts'),
        ],
        ...(profileFolder
          ? ['--cpu-prof', `--cpu-prof-dir=${profileFolder}`]
          : []),
      ],
      config: {
        backend: {
          database: { client: 'pg', connection: postgres.connection },
          auth: { externalAccess: [{ type: 'static', options }] },
        },
        catalog: {
          processingInterval: { hours: 24 },
          rules: [{ allow: ['Component', 'Group', 'User'] }],
          locations: [
            {
              type: 'file',
              target: join(repository.folder, 'catalog-info.yaml'),
            },
          ],
        },
        drift: {
          scanInterval: { hours: 1 },
          scopes: [
            {
              locations: ['*'],
              repositories: ['*'],
              clusters: ['*'],
              namespaces: ['*'],
            },
          ],
          clusters: [
            {
              name: 'bench',
              url: cluster.url,
              caData: cluster.caData(),
              serviceAccountToken: await cluster.createToken('drift', 'drift'),
            },
          ],
        },
      },
    });
    const bench = new Bench(portal, postgres, options.token, fleet.size);
    await bench.until(
      `select count(*) from final_entities where final_entity like '%"ownedBy"%'`,
      fleet.size,
      'catalog',
    );
    for (const user of USERS) bench.userTokens.push(await portal.signIn(user));
    await bench.settle();
    return bench;
  }

  private readonly userTokens: string[] = [];

  private constructor(
    private readonly portal: PortalProcess,
    private readonly postgres: Postgres,
    private readonly serviceToken: string,
    private readonly size: number,
  ) {}

  /** As one of `USERS`. */
  async get(path: string, user = 0): Promise<string> {
    const response = await fetch(`${this.portal.url}/api/${path}`, {
      headers: { Authorization: `Bearer ${this.userTokens[user]}` },
    });
    if (!response.ok) throw new Error(`${path} answered ${response.status}`);
    return response.text();
  }

  /** Ends when every target has a new check that worked. */
  async scan(): Promise<void> {
    const since = new Date().toISOString();
    const response = await fetch(
      `${this.portal.url}/api/drift/.backstage/scheduler/v1/tasks/scan/trigger`,
      {
        method: 'POST',
        headers: { Authorization: `Bearer ${this.serviceToken}` },
      },
    );
    if (!response.ok)
      throw new Error(`The scan did not start: ${response.status}`);
    await this.until(
      `select count(*) from targets where problem is null and result_at >= '${since}'`,
      this.size,
    );
  }

  /** What has happened in the portal since the last reading. */
  async read(): Promise<Reading> {
    const { daemon } = this.portal;
    const readings = () => [...daemon.log().matchAll(/^Reading (.*)$/gm)];
    const known = readings().length;
    daemon.signal('SIGUSR2');
    return waitFor(() => JSON.parse(readings()[known][1]), PATIENTLY);
  }

  /** Waits until the portal has nothing left to do. */
  async settle(): Promise<Reading> {
    for (;;) {
      await sleep(1000);
      const reading = await this.read();
      if (reading.cpuMs < QUIET_CPU_MS) return reading;
    }
  }

  async sql(query: string, plugin = 'drift'): Promise<string> {
    const { host, port, user } = this.postgres.connection;
    const url = `postgres://${user}@${host}:${port}/backstage_plugin_${plugin}`;
    return (await run('psql', [url, '--no-psqlrc', '-Atc', query])).trim();
  }

  async stop(): Promise<void> {
    this.portal.daemon.signal('SIGHUP');
    await this.portal.daemon.ended;
    await this.postgres.stop();
  }

  private until(query: string, count: number, plugin?: string): Promise<void> {
    return waitFor(
      async () => {
        const counted = await this.sql(query, plugin);
        if (Number(counted) !== count)
          throw new Error(`${query} gives ${counted}`);
      },
      { ...PATIENTLY, abortIf: () => this.portal.daemon.assertRunning() },
    );
  }
}
