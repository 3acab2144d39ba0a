import { diffArrays } from 'diff';
import { changedRows, type Diff, type DiffRow, unchangedRows } from './rows';

/** The work grows with the square of this, and runs on the page's thread. */
const MAX_EDITS = 600;

export function diffLines(desired: string[], live: string[]): Diff {
  const changes = diffArrays(desired, live, { maxEditLength: MAX_EDITS });
  if (!changes)
    return { rows: compareByPosition(desired, live), aligned: false };

  const rows = changes.flatMap((change, index) => {
    if (change.added) {
      // Lines that replace others were already placed beside those.
      return changes[index - 1]?.removed ? [] : changedRows([], change.value);
    }
    if (change.removed) {
      const next = changes[index + 1];
      return changedRows(change.value, next?.added ? next.value : []);
    }
    return unchangedRows(change.value);
  });
  return { rows, aligned: true };
}

function compareByPosition(desired: string[], live: string[]): DiffRow[] {
  return changedRows(desired, live).map(row => ({
    ...row,
    changed: row.desired !== row.live,
  }));
}
