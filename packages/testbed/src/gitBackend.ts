import { spawn } from 'node:child_process';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';

/** Answers requests for the repositories under `root` with `git http-backend`. */
export class GitBackend {
  // Tests poll several times a second, and starting Git costs more than all else in a poll.
  private readonly listings = new Map<string, { of: string; output: Buffer }>();

  constructor(private readonly root: string) {}

  async answer(request: IncomingMessage, response: ServerResponse) {
    const output = await this.outputFor(request, await buffer(request));
    const headEnd = output.indexOf('\r\n\r\n');
    for (const line of output.subarray(0, headEnd).toString().split('\r\n')) {
      const [name, value] = line.split(': ');
      if (name === 'Status') response.statusCode = parseInt(value, 10);
      else response.setHeader(name, value);
    }
    response.end(output.subarray(headEnd + 4));
  }

  private async outputFor(request: IncomingMessage, body: Buffer) {
    const url = new URL(request.url ?? '', 'http://localhost');
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: this.root,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: request.headers['git-protocol']?.toString(),
      PATH_INFO: decodeURIComponent(url.pathname),
      QUERY_STRING: url.search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
    };
    const listsRefs =
      env.QUERY_STRING === 'service=git-upload-pack' ||
      body.includes('0014command=ls-refs');
    const refs = listsRefs ? this.refsAt(env.PATH_INFO) : undefined;
    if (!refs) return runBackend(env, body);

    const question = JSON.stringify([env, body.toString()]);
    const known = this.listings.get(question);
    if (known?.of === refs) return known.output;
    const output = await runBackend(env, body);
    if (refs === this.refsAt(env.PATH_INFO))
      this.listings.set(question, { of: refs, output });
    return output;
  }

  /** All that a list of refs depends on. Undefined for no repository, or one that Git is changing. */
  private refsAt(path: string): string | undefined {
    const name = path.replace(/\/(info\/refs|git-upload-pack)$/, '');
    const folder = ['/.git', '.git/.git']
      .map(suffix => join(this.root, name + suffix))
      .find(existsSync);
    if (!folder) return undefined;
    try {
      const loose = readdirSync(join(folder, 'refs'), {
        recursive: true,
        withFileTypes: true,
      })
        .filter(entry => entry.isFile())
        .map(entry => join(entry.parentPath, entry.name));
      const others = ['HEAD', 'config', 'packed-refs']
        .map(file => join(folder, file))
        .filter(existsSync);
      return JSON.stringify(
        [...loose, ...others].map(file => [file, readFileSync(file, 'utf8')]),
      );
    } catch {
      return undefined;
    }
  }
}

function runBackend(env: NodeJS.ProcessEnv, body: Buffer): Promise<Buffer> {
  const child = spawn('git', ['http-backend'], {
    stdio: ['pipe', 'pipe', 'ignore'],
    env,
  });
  child.stdin.on('error', () => {}).end(body);
  return buffer(child.stdout);
}
