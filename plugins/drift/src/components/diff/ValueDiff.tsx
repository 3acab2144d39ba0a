import Button from '@material-ui/core/Button';
import { memo, useMemo, useState } from 'react';
import { diffValues } from '../../diff/diffValues';
import { foldRows } from '../../diff/foldRows';
import { Muted } from '../common/text';
import { DiffCell } from './DiffCell';
import { useDiffStyles } from './useDiffStyles';

const FIRST_ROWS = 40;
const MORE_ROWS = 200;

interface ValueDiffProps {
  label: string;
  desired: unknown;
  live: unknown;
  /** For indented text, which half a phone's width cannot hold. */
  stacks?: boolean;
}

function SideBySide({ label, desired, live, stacks }: ValueDiffProps) {
  const classes = useDiffStyles();
  const [openedFolds, setOpenedFolds] = useState<number[]>([]);
  const [limit, setLimit] = useState(FIRST_ROWS);
  const diff = useMemo(() => diffValues(desired, live), [desired, live]);
  const rows = useMemo(
    () => foldRows(diff.rows, openedFolds),
    [diff, openedFolds],
  );

  function openFold(start: number, hiddenCount: number) {
    setOpenedFolds([...openedFolds, start]);
    setLimit(limit + Math.min(hiddenCount, MORE_ROWS));
  }

  const buttonRow = (
    key: number | string,
    text: string,
    onClick: () => void,
  ) => (
    <tr key={key}>
      <td colSpan={2} className={classes.fold}>
        <Button size="small" onClick={onClick}>
          {text}
        </Button>
      </td>
    </tr>
  );
  const placeholder = (value: unknown, start: number) =>
    value === undefined && start === 0 ? 'not set' : undefined;

  return (
    <>
      <div className={classes.frame}>
        <table
          className={`${classes.table} ${stacks ? classes.stacks : ''}`}
          aria-label={label}
        >
          <thead>
            <tr>
              <th scope="col">Git</th>
              <th scope="col">Live</th>
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, limit).map(({ start, ...item }) =>
              'row' in item ? (
                <tr key={start}>
                  <DiffCell
                    row={item.row}
                    side="desired"
                    placeholder={placeholder(desired, start)}
                    classes={classes}
                  />
                  <DiffCell
                    row={item.row}
                    side="live"
                    placeholder={placeholder(live, start)}
                    classes={classes}
                  />
                </tr>
              ) : (
                buttonRow(
                  start,
                  `Show ${item.hiddenCount} unchanged lines`,
                  () => openFold(start, item.hiddenCount),
                )
              ),
            )}
            {rows.length > limit &&
              buttonRow(
                'more',
                `Show more lines (${rows.length - limit} left)`,
                () => setLimit(limit + MORE_ROWS),
              )}
          </tbody>
        </table>
      </div>
      {!diff.aligned && (
        <Muted>
          Too much differs to match the lines up, so they are compared by
          position.
        </Muted>
      )}
    </>
  );
}

/** Git beside live. Every poll brings equal values anew, which need no new diff. */
export const ValueDiff = memo(
  SideBySide,
  (previous, next) => JSON.stringify(previous) === JSON.stringify(next),
);
