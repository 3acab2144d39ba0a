import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';

interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string;
}

/** Runs a program to its end and gives its output. A failure throws its error output. */
export function run(
  program: string,
  args: string[],
  { cwd, env, input }: RunOptions = {},
): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(
      program,
      args,
      { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 28 },
      (error, stdout, stderr) =>
        error
          ? reject(
              new Error(
                `${program} ${args.join(' ')}: ${stderr.trim() || error.message}`,
              ),
            )
          : resolve(stdout),
    );
    // A program that exits without reading reports its own error.
    child.stdin?.on('error', () => {}).end(input);
  });
}

const running = new Set<ChildProcess>();
const killAll = () => running.forEach(child => child.kill('SIGKILL'));

/** A server process that logs to a file and does not outlive this one. */
export class Daemon {
  /** Resolves when the process has ended, for whatever reason. */
  readonly ended: Promise<void>;
  private readonly child: ChildProcess;
  private endReason?: string;

  constructor(
    private readonly program: string,
    args: string[],
    private readonly logFile: string,
    { cwd, env }: RunOptions = {},
  ) {
    const log = openSync(logFile, 'w');
    this.child = spawn(program, args, {
      cwd,
      env: { ...process.env, ...env },
      stdio: ['ignore', log, log],
    });
    closeSync(log);
    // Jest loads this file for each suite, so a lasting listener would pile up.
    if (!running.size) process.on('exit', killAll);
    running.add(this.child);
    this.ended = new Promise<string>(resolve => {
      this.child.once('error', error => resolve(error.message));
      this.child.once('exit', (code, signal) =>
        resolve(`exit ${signal ?? code}`),
      );
    }).then(reason => {
      this.endReason = reason;
      running.delete(this.child);
      if (!running.size) process.off('exit', killAll);
    });
  }

  log(): string {
    return readFileSync(this.logFile, 'utf8');
  }

  assertRunning(): void {
    if (this.endReason) {
      const tail = this.log().trim().split('\n').slice(-8).join('\n');
      throw new Error(
        `${this.program} stopped (${this.endReason}). The end of ${this.logFile}:\n${tail}`,
      );
    }
  }

  signal(name: NodeJS.Signals): void {
    this.child.kill(name);
  }

  /** Asks the process to end, and kills it after the grace period. */
  async stop(graceMs = 0): Promise<void> {
    this.child.kill('SIGTERM');
    const timer = setTimeout(() => this.child.kill('SIGKILL'), graceMs);
    await this.ended;
    clearTimeout(timer);
  }
}
