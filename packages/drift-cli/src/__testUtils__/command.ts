import { run, temporaryFolder } from 'drift-testbed';
import { execFile } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const PACKAGE = join(__dirname, '../..');
export const BUNDLE = join(PACKAGE, 'dist/drift.cjs');
export const SCRIPT = join(PACKAGE, '../../scripts/drift');

/** Builds the bundle, and runs it in a folder that is also its home, away from the user's settings. */
export function setUpCommand() {
  const folder = temporaryFolder();
  jest.setTimeout(120_000);
  beforeAll(() => run(process.execPath, [join(PACKAGE, 'build.mjs')]));
  afterAll(() => rmSync(folder, { recursive: true }));

  function execute(program, args, { env = {}, input = '' } = {}) {
    return new Promise(resolve => {
      const options = {
        cwd: folder,
        env: { PATH: process.env.PATH, HOME: folder, ...env },
        maxBuffer: 2 ** 28,
      };
      const child = execFile(program, args, options, (error, stdout, stderr) =>
        resolve({ code: error ? error.code : 0, stdout, stderr }),
      );
      // The command may fail before it reads.
      child.stdin.on('error', () => {}).end(input);
    });
  }

  return {
    execute,
    drift: (args, options?) =>
      execute(process.execPath, [BUNDLE, ...args], options),
    write(name, content, mode = 0o600) {
      const file = join(folder, name);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(
        file,
        typeof content === 'string' ? content : JSON.stringify(content),
        { mode },
      );
      return file;
    },
  };
}

export const object = (kind, name, body = {}) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name },
  ...body,
});
