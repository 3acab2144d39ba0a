import { temporaryFolder, waitFor } from 'drift-testbed';
import { spawn } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { LimitError } from '../model/errors';
import { TOOL_LIMITS, runTool, withScratch } from './runTool';

afterEach(() => jest.restoreAllMocks());

it('ends a program when its caller is killed', async () => {
  const scratch = temporaryFolder();
  const program = `require(process.argv[1]).runTool('sh', ['-c', 'echo $$ > pid; exec sleep 100'], { scratch: process.argv[2] })`;
  const caller = spawn(process.execPath, [
    ...[
      '--require',
      require.resolve('@backstage/cli/config/nodeTransform.cjs'),
    ],
    ...['-e', program, join(__dirname, 'runTool.ts'), scratch],
  ]);
  const pid = await waitFor(() =>
    Number(/\d+/.exec(readFileSync(join(scratch, 'pid'), 'utf8'))[0]),
  );
  expect(process.kill(pid, 0)).toBe(true);
  caller.kill('SIGKILL');
  await waitFor(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'));
  rmSync(scratch, { recursive: true });
}, 60_000);

it.each([
  ['a render', false, true],
  ['a download', true, false],
])('tells whether %s that hangs would hang again', async (_, online, would) => {
  jest.replaceProperty(TOOL_LIMITS, 'seconds', 0.1);
  const error = await withScratch(scratch =>
    runTool('sleep', ['100'], { scratch, online }),
  ).catch(failure => failure);
  expect(error.message).toBe('sleep exceeded the limit of 0.1 seconds');
  expect(error instanceof LimitError).toBe(would);
});
