import type { Adopter, FileEdit } from 'backstage-plugin-drift-engine';
import { structuredPatch } from 'diff';

const CONTEXT_LINES = 3;
const NO_LINE_BREAK = '\n\\ No newline at end of file\n';

/** Git's quoting, for a name with spaces, quotes or control characters. */
function quote(name: string): string {
  if (/^[\w./@+=,-]+$/.test(name)) return name;
  const escaped = name.replace(
    /[^ !#-[\]-~\u0080-\uffff]/g,
    character => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`,
  );
  return `"${escaped}"`;
}

/** Undefined if Git could not place the change without a hidden line. */
function hunksOf(
  { before = '', after = '' }: FileEdit,
  hidden: Set<number>,
): string | undefined {
  const [old, fresh] = [before, after].map(
    (text): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [],
  );
  const { hunks } = structuredPatch('', '', before, after, '', '', {
    context: 0,
  });
  // An edit is in one place, so one hunk spans it.
  const last = hunks.at(-1)!;
  let from = hunks[0].oldStart - 1;
  let to = last.oldStart - 1 + last.oldLines;
  const growth = fresh.length - old.length;
  const removed = old.slice(from, to);
  if (removed.some((_, n) => hidden.has(from + n))) return undefined;
  const added = fresh.slice(from, to + growth);

  const [start, end] = [from, to];
  const isShown = (line: number) => line in old && !hidden.has(line);
  while (start - from < CONTEXT_LINES && isShown(from - 1)) from--;
  while (to - end < CONTEXT_LINES && isShown(to)) to++;
  // Git takes a hunk without a line behind it for the end of the file.
  if (to === end && to < old.length) return undefined;
  if (from === to && old.length) return undefined;

  const marked = (mark: string, lines: string[]) =>
    lines.map(line => mark + line + (line.endsWith('\n') ? '' : NO_LINE_BREAK));
  const range = (count: number) => `${count ? from + 1 : from},${count}`;
  return [
    `@@ -${range(to - from)} +${range(to - from + growth)} @@\n`,
    ...marked(' ', old.slice(from, start)),
    ...marked('-', removed),
    ...marked('+', added),
    ...marked(' ', old.slice(end, to)),
  ].join('');
}

/** A patch for `git apply`. Undefined if it would have to show a line that may hold a secret. */
export function formatPatch(
  files: FileEdit[],
  secrecy: Pick<Adopter, 'hiddenLines'>,
): string | undefined {
  let patch = '';
  for (const file of files) {
    const { path, before, after } = file;
    const hunks = hunksOf(file, secrecy.hiddenLines(path, before ?? ''));
    if (!hunks) return undefined;
    const [a, b] = ['a', 'b'].map(side => quote(`${side}/${path}`));
    patch += [
      `diff --git ${a} ${b}\n`,
      before === undefined ? 'new file mode 100644\n' : '',
      after === undefined ? 'deleted file mode 100644\n' : '',
      `--- ${before === undefined ? '/dev/null' : a}\n`,
      `+++ ${after === undefined ? '/dev/null' : b}\n`,
      hunks,
    ].join('');
  }
  return patch;
}
