import { run } from 'drift-testbed';

const RELEASE_CURRENT_AT = Date.parse('2026-10-11');
const ENV = {
  // Nothing that is tried here needs a native module.
  YARN_ENABLE_SCRIPTS: 'false',
  YARN_ENABLE_IMMUTABLE_INSTALLS: 'false',
  // The template's ranges also take plugins of later releases, which its backend cannot start.
  YARN_NPM_MINIMAL_AGE_GATE: `${Math.floor((Date.now() - RELEASE_CURRENT_AT) / 86_400_000)}d`,
  YARN_NPM_PREAPPROVED_PACKAGES: '*,@!(backstage)/*',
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
