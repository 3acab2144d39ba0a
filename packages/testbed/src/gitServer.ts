import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  type IncomingMessage,
  type ServerResponse,
  createServer,
} from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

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
      answerWithGit(root, request, response).catch(() => response.destroy());
    }
  });
  return state;
}

async function answerWithGit(
  root: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const url = new URL(request.url ?? '', 'http://localhost');
  const child = spawn('git', ['http-backend'], {
    stdio: ['pipe', 'pipe', 'ignore'],
    env: {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: request.headers['git-protocol']?.toString(),
      PATH_INFO: decodeURIComponent(url.pathname),
      QUERY_STRING: url.search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
    },
  });
  request.pipe(child.stdin).on('error', () => {});
  const output = await buffer(child.stdout);
  const headEnd = output.indexOf('\r\n\r\n');
  for (const line of output.subarray(0, headEnd).toString().split('\r\n')) {
    const [name, value] = line.split(': ');
    if (name === 'Status') response.statusCode = parseInt(value, 10);
    else response.setHeader(name, value);
  }
  response.end(output.subarray(headEnd + 4));
}
