import type { DiffRow } from './rows';

const CONTEXT_ROWS = 3;
/** A fold takes a row itself, so hiding fewer than this saves nothing. */
const MIN_FOLDED_ROWS = 3;

/** `start` is the index of the row, or of the first hidden one. */
type DisplayRow = { start: number } & (
  { row: DiffRow } | { hiddenCount: number }
);

/** Hides unchanged rows far from any change, except in the folds opened. */
export function foldRows(
  rows: DiffRow[],
  openedStarts: readonly number[],
): DisplayRow[] {
  const isFarFromChange = (index: number) =>
    !rows
      .slice(Math.max(0, index - CONTEXT_ROWS), index + CONTEXT_ROWS + 1)
      .some(row => row.changed);

  const display: DisplayRow[] = [];
  for (let start = 0; start < rows.length;) {
    let end = start;
    while (end < rows.length && isFarFromChange(end)) end++;

    if (end - start >= MIN_FOLDED_ROWS && !openedStarts.includes(start)) {
      display.push({ start, hiddenCount: end - start });
      start = end;
    } else {
      do display.push({ start, row: rows[start] });
      while (++start < end);
    }
  }
  return display;
}
