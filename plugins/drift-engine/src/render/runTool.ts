import { mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import limitConcurrency from 'p-limit';
import { hideInText } from '../credentials/findCredentials';
import { LimitError, SourceError } from '../model/errors';
import { launch } from '../programs/launch';
import { LIMITS, formatMebibytes } from '../sources/limits';

export const TOOL_LIMITS = {
  seconds: 60,
  memoryBytes: 2 ** 31,
  outputBytes: LIMITS.fileBytes,
};

const NETWORK_ENV = /^((https?|all|no)_proxy|SSL_CERT_(FILE|DIR))$/i;
const KEPT_ERROR_BYTES = 16_384;

/** A crash names its cause first, and a tool's own error comes last. */
const keepEnds = (text: string) =>
  text.length > KEPT_ERROR_BYTES
    ? text.slice(0, 256) + text.slice(256 - KEPT_ERROR_BYTES)
    : text;

/** A folder that lasts while `work` runs. */
export async function withScratch<T>(
  work: (folder: string) => Promise<T>,
): Promise<T> {
  const folder = realpathSync.native(
    mkdtempSync(join(tmpdir(), 'drift-render-')),
  );
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** The kernel holds these limits, whatever becomes of this process. */
const LIMITED =
  'ulimit -c 0; ulimit -d "$0" 2>/dev/null; ulimit -t "$1"; shift; exec "$@"';
/** Downloads have a queue of their own. */
const running = limitConcurrency(16);
const NOT_INSTALLED = 127;
const OUT_OF_MEMORY =
  /out of memory|cannot allocate memory|bad_alloc|memory allocation error/i;

/** Runs a program without this process's environment, at home in `scratch`, and gives its output. */
export async function runTool(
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
    // A short run of a Go program spends a third of its time on threads and collections.
    GOMAXPROCS: '1',
    GOGC: '400',
    GOMEMLIMIT: String(TOOL_LIMITS.memoryBytes / 2),
    TMPDIR: scratch,
    // Helm spends another third parsing kubectl's help texts, which it never shows. Few exist in French.
    ...(program === 'helm' && { LANG: 'fr_FR.UTF-8' }),
  };
  const { seconds, memoryBytes, outputBytes } = TOOL_LIMITS;
  const limits = [memoryBytes / 1024, Math.ceil(2 * seconds)].map(String);
  const [file, ...rest] =
    process.platform === 'win32'
      ? [program, ...args]
      : ['/bin/sh', '-c', LIMITED, ...limits, program, ...args];
  const run = () =>
    launch(file, rest, {
      cwd: scratch,
      env,
      input,
      timeout: seconds * 1000,
      maxBuffer: outputBytes,
      killSignal: 'SIGKILL',
    });
  const { code, killed, stdout, stderr } = await (online
    ? run()
    : running(run));
  if (code === 0) return stdout;
  if (code === NOT_INSTALLED || code === 'ENOENT')
    throw new SourceError(
      `Cannot run ${program}. Install it and put it on PATH.`,
    );
  const errors = keepEnds(stderr);
  // A download that hangs may work at the next scan.
  const Fault = online ? SourceError : LimitError;
  const exceeded = (limit: string) =>
    new Fault(`${program} exceeded the limit of ${limit}`);
  if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')
    throw exceeded(`${formatMebibytes(outputBytes)} of output`);
  if (killed) throw exceeded(`${seconds} seconds`);
  if (OUT_OF_MEMORY.test(errors))
    throw exceeded(`${formatMebibytes(memoryBytes)} of memory`);
  throw new SourceError(`${program} failed: ${summarize(errors, scratch)}`);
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
