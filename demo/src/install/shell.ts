import { run } from 'drift-testbed';

const ENV = {
  // Nothing that is tried here needs a native module.
  YARN_ENABLE_SCRIPTS: 'false',
  YARN_ENABLE_IMMUTABLE_INSTALLS: 'false',
};

export function shell(script: string, cwd: string, env = {}): Promise<string> {
  console.log(script.trim().replace(/^/gm, '$ '));
  // Yarn reports its errors on the standard output.
  const reporting =
    'output=$(bash -ec "$0") || { tail -n 40 <<<"$output" >&2; exit 1; }; echo "$output"';
  return run('bash', ['-c', reporting, script], {
    cwd,
    env: { ...ENV, ...env },
  });
}
