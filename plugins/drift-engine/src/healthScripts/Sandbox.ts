import { type ChildProcess, spawn } from 'node:child_process';
import { dirname } from 'node:path';
import limitConcurrency from 'p-limit';

const TIME_LIMIT_MS = 1000;
const HEAP_MIB = 128;
const PROCESS_MIB = 768;
/** Covers the start of the process on a busy machine. */
const LONGEST_SILENCE_MS = 30_000;

export class LimitExceeded extends Error {}

/** The process times itself and ends with its channel, so the limits hold even if the portal dies. */
const programOf = (interpreter: string) => `
const vm = require('node:vm');
const context = vm.createContext();
const loading = import(require('node:url').pathToFileURL(process.argv[1]));
const starting = loading.then(${interpreter});
process.on('message', async input => {
  context.run = await (await starting)(input);
  try {
    process.send({ output: vm.runInContext('run()', context, { timeout: ${TIME_LIMIT_MS} }) });
  } catch (error) {
    process.send({ error: String(error?.message), isLate: error?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' });
  }
});`;

interface Reply {
  output?: string;
  error?: string;
  isLate?: boolean;
}

/**
 * Runs one language's scripts in turn, in a process that has no environment and may read only
 * that language's library. It starts at the first script.
 */
export class Sandbox {
  private child?: ChildProcess;
  private readonly inTurn = limitConcurrency(1);

  /**
   * `interpreter` is the JavaScript of `library => input => () => output`, of which only the last
   * call is timed. It is text because it must survive the bundlers of the portal and the command.
   */
  constructor(
    private readonly findLibrary: () => string,
    private readonly interpreter: string,
  ) {}

  run(input: string | object): Promise<string> {
    return this.inTurn(async () => {
      const { output = '', error, isLate } = await this.ask(input);
      if (isLate) {
        // The interpreter was cut off in the middle of its work.
        this.stop();
        throw new LimitExceeded(`it ran for more than ${TIME_LIMIT_MS} ms`);
      }
      if (error !== undefined) throw new Error(error);
      return output;
    });
  }

  private ask(input: string | object): Promise<Reply> {
    const child = (this.child ??= this.start());
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => child.kill('SIGKILL'), LONGEST_SILENCE_MS);
      const onReply = (reply: Reply) => {
        stopListening();
        resolve(reply);
      };
      const onEnd = (_cause: unknown, signal?: string | null) => {
        stopListening();
        this.stop();
        reject(
          new LimitExceeded(
            signal
              ? 'it ran out of memory or time'
              : 'its sandbox did not start',
          ),
        );
      };
      function stopListening() {
        clearTimeout(timer);
        child.off('message', onReply).off('exit', onEnd).off('error', onEnd);
      }
      child.on('message', onReply).on('exit', onEnd).on('error', onEnd);
      child.send?.(input, () => {});
    });
  }

  private start(): ChildProcess {
    const library = this.findLibrary();
    const child = spawn(
      '/bin/sh',
      [
        ...[
          '-c',
          `ulimit -c 0; ulimit -d ${PROCESS_MIB * 1024}; exec "$@"`,
          'sh',
        ],
        process.execPath,
        `--max-old-space-size=${HEAP_MIB}`,
        '--permission',
        `--allow-fs-read=${dirname(dirname(library))}`,
        ...['-e', programOf(this.interpreter), library],
      ],
      {
        cwd: '/',
        env: { TZ: 'UTC' } as object as NodeJS.ProcessEnv,
        stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      },
    );
    const forget = () => {
      if (this.child === child) this.child = undefined;
    };
    child.on('exit', forget).on('error', forget).unref();
    child.channel?.unref();
    return child;
  }

  private stop(): void {
    this.child?.kill('SIGKILL');
    this.child = undefined;
  }
}
