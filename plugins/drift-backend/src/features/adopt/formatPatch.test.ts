import { run, temporaryFolder } from 'drift-testbed';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatPatch } from './formatPatch';

const folder = temporaryFolder();
afterAll(() => rmSync(folder, { recursive: true }));

const BEFORE = Array.from({ length: 20 }, (_, n) => `line ${n}.\n`).join('');

function patchOf(changed, hidden) {
  const after = changed.reduce(
    (text, n) => text.replace(`line ${n}.\n`, n % 2 ? '' : `new ${n}\nmore\n`),
    BEFORE,
  );
  const patch = formatPatch([{ path: 'a.yaml', before: BEFORE, after }], {
    hiddenLines: () => new Set(hidden),
  });
  return { after, patch };
}

it.each([
  [[0, 19], [], 2],
  [[2, 5, 12], [], 1],
  [[2, 10, 18], [], 3],
  [[2, 7], [4], 2],
  [[2, 5], [4], 2],
])('changes the lines %j and hides %j', async (changed, hidden, hunks) => {
  const { after, patch } = patchOf(changed, hidden);
  expect(patch.match(/^@@/gm)).toHaveLength(hunks);
  for (const n of hidden) expect(patch).not.toContain(`line ${n}.`);
  writeFileSync(join(folder, 'a.yaml'), BEFORE);
  await run('git', ['apply'], { cwd: folder, input: patch });
  expect(readFileSync(join(folder, 'a.yaml'), 'utf8')).toBe(after);
});

it.each([12, 13])('gives no patch that needs the hidden line %i', line => {
  expect(patchOf([2, 12], [line]).patch).toBeUndefined();
});
