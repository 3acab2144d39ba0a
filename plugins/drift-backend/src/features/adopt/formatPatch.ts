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
  const { hunks: changes } = structuredPatch('', '', before, after, '', '', {
    context: 0,
  });
  const marked = (mark: string, lines: string[]) =>
    lines.map(line => mark + line + (line.endsWith('\n') ? '' : NO_LINE_BREAK));
  const isShown = (line: number) => line in old && !hidden.has(line);
  const range = (from: number, count: number) =>
    `${count ? from + 1 : from},${count}`;

  let patch = '';
  let lines: string[] = [];
  // Where the open hunk starts on each side.
  let [oldFrom, newFrom] = [0, 0];
  let shownUntil = 0;
  for (const [n, change] of changes.entries()) {
    const start = change.oldStart - 1;
    const end = start + change.oldLines;
    const added = change.newStart - 1;
    const removed = old.slice(start, end);
    if (removed.some((_, line) => hidden.has(start + line))) return undefined;
    if (!lines.length) {
      oldFrom = start;
      while (
        start - oldFrom < CONTEXT_LINES &&
        oldFrom > shownUntil &&
        isShown(oldFrom - 1)
      )
        oldFrom--;
      newFrom = added - (start - oldFrom);
      lines = marked(' ', old.slice(oldFrom, start));
    }
    const next = changes[n + 1] ? changes[n + 1].oldStart - 1 : Infinity;
    const reach = next - end <= 2 * CONTEXT_LINES ? next : end + CONTEXT_LINES;
    let to = end;
    while (to < reach && isShown(to)) to++;
    lines.push(
      ...marked('-', removed),
      ...marked('+', fresh.slice(added, added + change.newLines)),
      ...marked(' ', old.slice(end, to)),
    );
    if (to === next) continue;
    // Git takes a hunk without a line behind it for the end of the file.
    if (to === end && to < old.length) return undefined;
    if (oldFrom === to && old.length) return undefined;
    const newTo = added + change.newLines + to - end;
    patch += `@@ -${range(oldFrom, to - oldFrom)} +${range(newFrom, newTo - newFrom)} @@\n${lines.join('')}`;
    [lines, shownUntil] = [[], to];
  }
  return patch;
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
