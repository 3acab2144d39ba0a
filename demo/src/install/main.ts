import {
  run,
  startControlPlane,
  startGitServer,
  startPostgres,
  temporaryFolder,
} from 'drift-testbed';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { CHECKOUT } from '../options';
import { causeDrift } from './causeDrift';
import { lookForDrift } from './lookForDrift';
import { blockWith } from './manual';
import { NewPortal } from './NewPortal';
import { shell } from './shell';
import { startPortal } from './startPortal';
import { tryCommand } from './tryCommand';

/** Yarn takes no `file:` URL for a repository. */
async function serveLastCommit(folder: string): Promise<string> {
  await run('git', ['clone', '--bare', CHECKOUT, join(folder, 'drift.git')]);
  return `git+${(await startGitServer(folder)).url}/drift.git`;
}

async function main(): Promise<void> {
  const flag = { type: 'boolean', default: false } as const;
  const { legacy, git } = parseArgs({
    options: { legacy: flag, git: flag },
  }).values;
  const folder = temporaryFolder();
  console.log(`Working in ${folder}, which stays if a step fails`);
  const portal = await NewPortal.create(folder, legacy);
  const gitUrl = git ? await serveLastCommit(folder) : undefined;
  await portal.install(gitUrl);

  const [cluster, postgres] = await Promise.all([
    startControlPlane(),
    startPostgres(),
  ]);
  try {
    await causeDrift(cluster, join(folder, 'service'));
    const env = {
      KUBECONFIG: cluster.kubeconfig,
      KUBECACHEDIR: join(folder, 'cache'),
    };
    const output = await shell(
      blockWith('install.md', 'deploy/rbac.yaml'),
      CHECKOUT,
      env,
    );
    const token = output.trim().split('\n').at(-1)!;
    const screenshots = join(CHECKOUT, 'demo/test-results');
    mkdirSync(screenshots, { recursive: true });
    const url = await startPortal(folder, { cluster, postgres, token });
    await lookForDrift(url, join(screenshots, legacy ? 'legacy' : 'new'));
    await tryCommand(folder, env, gitUrl);
    console.log(
      `The portal and the command both show the drift. Screenshots are in ${screenshots}.`,
    );
  } finally {
    await Promise.all([cluster.stop(), postgres.stop()]);
  }
  process.on('exit', () =>
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 }),
  );
}

// Exiting kills every server that was started.
for (const signal of ['SIGINT', 'SIGTERM'])
  process.on(signal, () => process.exit(1));
main().then(
  () => process.exit(0),
  error => {
    console.error(error.message);
    process.exit(1);
  },
);
