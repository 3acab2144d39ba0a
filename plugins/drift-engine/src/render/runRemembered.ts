import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { RenderHost } from './host';
import { readStaged } from './readStaged';
import { runTool } from './runTool';

/** Tells one build of a program from another, without running it. An image keeps its files' times. */
function identify(program: string): string {
  const file = (process.env.PATH ?? '')
    .split(delimiter)
    .map(folder => join(folder, program))
    .find(path => existsSync(path));
  const stats = file && statSync(file);
  return stats ? `${program} ${stats.size} ${stats.mtimeMs}` : program;
}

async function digestOf(program: string, args: string[], scratch: string) {
  const hash = createHash('sha256').update(identify(program));
  hash.update(JSON.stringify(args).replaceAll(scratch, ''));
  for await (const [path, bytes] of readStaged(scratch))
    hash.update(`\0${path}\0${bytes.length}\0`).update(bytes);
  return hash.digest();
}

/** Runs a program that reads only `scratch`, unless the host remembers its output for the same files and arguments. */
export async function runRemembered(
  host: RenderHost,
  program: string,
  args: string[],
  { scratch, purpose }: { scratch: string; purpose: string },
): Promise<Buffer> {
  const run = () => runTool(program, args, { scratch });
  if (!host.remember) return run();
  const digest = await digestOf(program, args, scratch);
  return host.remember(`${program} ${purpose}`, digest, run);
}
