import { makeStyles } from '@material-ui/core/styles';
import type { ReactNode } from 'react';

const useStyles = makeStyles(theme => ({
  // Positioned, so that text for screen readers scrolls with the table.
  frame: { overflowX: 'auto', position: 'relative' },
  table: {
    width: '100%',
    borderCollapse: 'collapse',
    overflowWrap: 'normal',
    '& th, & td': { padding: theme.spacing(0.75, 1), textAlign: 'left' },
    '& th': { fontWeight: 600 },

    '& tbody tr': { borderTop: `1px solid ${theme.palette.divider}` },
  },
}));

/** A table that scrolls sideways if it must, by keyboard too. */
export function DataTable({
  label,
  className = '',
  minWidth,
  children,
}: {
  label: string;
  className?: string;
  minWidth?: string;
  children: ReactNode;
}) {
  const classes = useStyles();
  return (
    // eslint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- arrow keys scroll only what has the focus
    <div className={classes.frame} role="group" aria-label={label} tabIndex={0}>
      <table
        className={`${classes.table} ${className}`}
        style={{ minWidth }}
        aria-label={label}
      >
        {children}
      </table>
    </div>
  );
}
