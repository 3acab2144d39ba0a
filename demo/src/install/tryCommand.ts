import { join } from 'node:path';
import { CHECKOUT } from '../options';
import { blockWith, EXAMPLE_URL } from './manual';
import { shell } from './shell';

export async function tryCommand(
  folder: string,
  env: object,
  gitUrl?: string,
): Promise<void> {
  const prefix = join(folder, 'global');
  const own = {
    ...env,
    npm_config_prefix: prefix,
    PATH: `${prefix}/bin:${process.env.PATH}`,
  };
  let drift = 'drift';
  if (gitUrl)
    drift = blockWith('cli.md', 'yarn dlx')
      .replace(EXAMPLE_URL, gitUrl)
      .replace(' --help', '')
      .trim();
  else {
    const tarball = join(folder, 'drift-cli.tgz');
    const steps = blockWith('cli.md', 'npm install').replace(
      /"?(\$PWD|\.)\/drift-cli\.tgz"?/g,
      tarball,
    );
    await shell(steps, CHECKOUT, own);
  }
  const output = await shell(
    `${drift} diff ../service/k8s -n web || [ $? = 1 ]`,
    join(folder, 'portal'),
    own,
  );
  if (!output.includes('summer'))
    throw new Error(`The command found no drift:\n${output}`);
}
