import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const SCRIPT = resolve(__dirname, '../../scripts/demo');
export const START_TIMEOUT_MS = 300_000;

export function launch(
  state,
  ...args
): { child: ChildProcess; output: () => string } {
  const child = spawn(SCRIPT, args, {
    env: { ...process.env, DRIFT_DEMO_STATE: state },
  });
  let output = '';
  [child.stdout, child.stderr].forEach(stream =>
    stream.on('data', chunk => (output += chunk)),
  );
  return { child, output: () => output };
}

/** Runs scripts/demo as a user does, with its state in a folder of its own. */
export async function startDemo(state, ...args) {
  const { child, output } = launch(state, ...args);
  const ended = once(child, 'exit');
  await new Promise((ready, fail) => {
    child.stdout.on(
      'data',
      () => /^Ready: /m.test(output()) && ready(undefined),
    );
    ended.then(() => fail(new Error(`The demo did not start:\n${output()}`)));
  });
  const env = JSON.parse(readFileSync(join(state, 'env.json'), 'utf8'));
  return {
    ...env,
    pid: child.pid,
    output: output(),
    async api(user, path, body?) {
      const response = await fetch(`${env.url}/api/drift/${path}`, {
        method: body ? 'POST' : 'GET',
        headers: {
          Authorization: `Bearer ${env.tokens[user]}`,
          'Content-Type': 'application/json',
        },
        body: JSON.stringify(body),
      });
      return { status: response.status, body: await response.json() };
    },
    /** Gives the exit code. */
    async stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return (await ended)[0];
    },
  };
}
