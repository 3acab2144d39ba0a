import { highlight } from '../../diff/highlight';
import type { DiffRow } from '../../diff/rows';
import type { useDiffStyles } from './useDiffStyles';

interface DiffCellProps {
  row: DiffRow;
  side: 'desired' | 'live';
  /** Shown where this side has no line. */
  placeholder?: string;
  classes: ReturnType<typeof useDiffStyles>;
}

export function DiffCell({ row, side, placeholder, classes }: DiffCellProps) {
  const line = row[side];
  if (line === undefined)
    return <td className={classes.absent}>{placeholder}</td>;

  const { before, difference, after } = highlight(
    line,
    side === 'live' ? row.desired : row.live,
  );
  return (
    <td
      className={
        row.changed ? `${classes.line} ${classes[side]}` : classes.line
      }
    >
      {before}
      {difference && <mark>{difference}</mark>}
      {after}
    </td>
  );
}
