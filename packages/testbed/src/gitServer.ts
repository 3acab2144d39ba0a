import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { GitBackend } from './gitBackend';

export interface GitServer {
  url: string;
  /** While false, every request gets 503. */
  available: boolean;
  /** The path and query of each request so far. */
  requests: string[];
  stop(): Promise<void>;
}

/** Serves the repositories under `root` on loopback through `git http-backend`. */
export async function startGitServer(
  root: string,
  { password }: { password?: string } = {},
): Promise<GitServer> {
  const backend = new GitBackend(root);
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const state: GitServer = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    available: true,
    requests: [],
    async stop() {
      server.closeAllConnections();
      await new Promise(done => server.close(done));
    },
  };
  server.on('request', (request, response) => {
    state.requests.push(request.url ?? '');
    const basic = Buffer.from(
      request.headers.authorization?.slice('Basic '.length) ?? '',
      'base64',
    );
    if (!state.available) {
      response.writeHead(503).end();
    } else if (password && !basic.toString().endsWith(`:${password}`)) {
      response
        .writeHead(401, { 'WWW-Authenticate': 'Basic realm="git"' })
        .end();
    } else {
      backend.answer(request, response).catch(() => response.destroy());
    }
  });
  return state;
}
