export const HIDDEN = '(hidden)';

/** A part of a text, from its first character to the one after its last. */
export type Span = readonly [start: number, end: number];

/** Where each match has its first group, or else the match itself. The pattern needs the flags `dg`. */
export function spansOf(text: string, pattern: RegExp): Span[] {
  return Array.from(
    text.matchAll(pattern),
    ({ indices }) => indices![1] ?? indices![0],
  );
}

/** Where a sticky pattern ends, if it matches at `index`. */
export function skip(
  text: string,
  index: number,
  pattern: RegExp,
): number | undefined {
  pattern.lastIndex = index;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

/** Where a global pattern next matches, or else the end of the text. */
export function seek(text: string, index: number, pattern: RegExp): number {
  pattern.lastIndex = index;
  return pattern.exec(text)?.index ?? text.length;
}

export function hideSpans(text: string, spans: Span[]): string {
  let shown = '';
  let position = 0;
  for (const [start, end] of [...spans].sort(([a], [b]) => a - b)) {
    if (start > position || !shown)
      shown += text.slice(position, start) + HIDDEN;
    position = Math.max(position, end);
  }
  return shown + text.slice(position);
}
