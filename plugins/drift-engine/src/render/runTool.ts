import { spawn } from 'node:child_process';
import { mkdtemp, readFile, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { hideInText } from '../credentials/findCredentials';
import { SourceError } from '../model/errors';
import { LIMITS, formatMebibytes } from '../sources/limits';

export const TOOL_LIMITS = {
  seconds: 60,
  memoryBytes: 2 ** 31,
  outputBytes: LIMITS.fileBytes,
};

const NETWORK_ENV = /^((https?|all|no)_proxy|SSL_CERT_(FILE|DIR))$/i;
const KEPT_ERROR_BYTES = 16_384;

/** A folder that lasts while `work` runs. */
export async function withScratch<T>(
  work: (folder: string) => Promise<T>,
): Promise<T> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'drift-render-')));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function residentBytes(pid: number | undefined): Promise<number> {
  // Only Linux has this file; elsewhere the time limit is the only bound.
  const status = await readFile(`/proc/${pid}/status`, 'utf8').catch(() => '');
  return Number(/^VmRSS:\s*(\d+)/m.exec(status)?.[1] ?? 0) * 1024;
}

/** Runs a program without a shell or this process's environment, at home in `scratch`, and gives its output. */
export function runTool(
  program: string,
  args: string[],
  {
    scratch,
    input,
    online,
  }: { scratch: string; input?: string; online?: boolean },
): Promise<Buffer> {
  const network = Object.entries(process.env).filter(
    ([name]) => online && NETWORK_ENV.test(name),
  );
  const env = {
    ...Object.fromEntries(network),
    PATH: process.env.PATH,
    HOME: scratch,
    TMPDIR: scratch,
  };
  const child = spawn(program, args, {
    cwd: scratch,
    env: env as NodeJS.ProcessEnv,
  });
  const output: Buffer[] = [];
  let outputBytes = 0;
  let errors = '';
  let exceeded: string | undefined;
  const stop = (limit: string) => {
    exceeded ??= limit;
    child.kill('SIGKILL');
  };

  const deadline = setTimeout(
    () => stop(`${TOOL_LIMITS.seconds} seconds`),
    TOOL_LIMITS.seconds * 1000,
  );
  const memoryWatch = setInterval(async () => {
    if ((await residentBytes(child.pid)) > TOOL_LIMITS.memoryBytes)
      stop(`${formatMebibytes(TOOL_LIMITS.memoryBytes)} of memory`);
  }, 200);
  child.stdout.on('data', (chunk: Buffer) => {
    outputBytes += chunk.length;
    if (outputBytes > TOOL_LIMITS.outputBytes)
      stop(`${formatMebibytes(TOOL_LIMITS.outputBytes)} of output`);
    else output.push(chunk);
  });
  child.stderr.on(
    'data',
    chunk => (errors = (errors + chunk).slice(-KEPT_ERROR_BYTES)),
  );
  child.stdin.on('error', () => {}).end(input);

  return new Promise<Buffer>((resolve, reject) => {
    child.on('error', () =>
      reject(
        new SourceError(
          `Cannot run ${program}. Install it and put it on PATH.`,
        ),
      ),
    );
    child.on('close', code => {
      if (exceeded)
        reject(new SourceError(`${program} exceeded the limit of ${exceeded}`));
      else if (code === 0) resolve(Buffer.concat(output));
      else
        reject(
          new SourceError(`${program} failed: ${summarize(errors, scratch)}`),
        );
    });
  }).finally(() => {
    clearTimeout(deadline);
    clearInterval(memoryWatch);
  });
}

function summarize(errors: string, scratch: string): string {
  const message = errors
    .slice(Math.max(0, errors.search(/^Error: /m)))
    .replace(/^Error: /, '');
  return (
    hideInText(message)
      .replace(/\s*Use --debug flag.*/s, '')
      .replaceAll(`${scratch}/`, '')
      // Both tools print the object or the value that they stumble over, which may be a Secret's.
      .replace(/(map\[|\{"|apiVersion: |literal source).*/s, '(...)')
      .replace(/`[^`]*`|(?<=anchor )'.*?'/g, '(...)')
      .replace(/\s+/g, ' ')
      .trim()
      .slice(0, 600)
  );
}
