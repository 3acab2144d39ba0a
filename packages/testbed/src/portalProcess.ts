import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Daemon } from './processes';
import { waitFor } from './waitFor';

// eslint-disable-next-line no-restricted-syntax
const BACKEND = resolve(__dirname, '../../backend');
const START_TIMEOUT_MS = 180_000;

/** The demo's backend as a process of its own, with any config. */
export class PortalProcess {
  static async start(options: {
    folder: string;
    port: number;
    config: { backend?: object } & Record<string, unknown>;
    nodeFlags?: string[];
  }): Promise<PortalProcess> {
    const { folder, port, config, nodeFlags } = options;
    const baseUrl = `http://127.0.0.1:${port}`;
    const name = join(folder, `portal-${port}-${Date.now()}`);
    writeFileSync(
      `${name}.yaml`,
      JSON.stringify({
        app: { baseUrl },
        auth: { environment: 'demo', providers: { demo: {} } },
        permission: { enabled: true },
        ...config,
        backend: {
          baseUrl,
          listen: { host: '127.0.0.1', port },
          workingDirectory: folder,
          ...config.backend,
        },
      }),
    );
    return PortalProcess.launch({
      port,
      configFiles: [`${name}.yaml`],
      logFile: `${name}.log`,
      nodeFlags,
    });
  }

  /** A later file is laid over an earlier one. Together they must name `port`. */
  static async launch(options: {
    port: number;
    configFiles: string[];
    logFile: string;
    nodeFlags?: string[];
  }): Promise<PortalProcess> {
    const { port, configFiles, logFile, nodeFlags = [] } = options;
    const baseUrl = `http://127.0.0.1:${port}`;
    const daemon = new Daemon(
      process.execPath,
      [
        ...['--require', '@backstage/cli/config/nodeTransform.cjs'],
        ...nodeFlags,
        'src/index.ts',
        ...configFiles.flatMap(file => ['--config', file]),
      ],
      logFile,
      { cwd: BACKEND, env: { NODE_ENV: 'production' } },
    );
    await waitFor(
      async () => {
        // Its own log line proves that the server on that port is this one.
        const isReady =
          daemon.log().includes('Listening on') &&
          (await fetch(`${baseUrl}/.backstage/health/v1/readiness`)).ok;
        if (!isReady) throw new Error('The portal did not start');
      },
      { timeoutMs: START_TIMEOUT_MS, abortIf: () => daemon.assertRunning() },
    );
    return new PortalProcess(baseUrl, daemon);
  }

  private constructor(
    readonly url: string,
    readonly daemon: Daemon,
  ) {}

  /** Waits until the catalog has the user, and gives their token. */
  signIn(user: string): Promise<string> {
    return waitFor(
      async () => {
        const response = await fetch(`${this.url}/api/auth/demo/refresh`, {
          headers: { 'x-demo-user': user },
        });
        if (!response.ok) throw new Error(`${user} cannot sign in`);
        const session: { backstageIdentity: { token: string } } =
          await response.json();
        return session.backstageIdentity.token;
      },
      {
        timeoutMs: START_TIMEOUT_MS,
        intervalMs: 500,
        abortIf: () => this.daemon.assertRunning(),
      },
    );
  }
}
