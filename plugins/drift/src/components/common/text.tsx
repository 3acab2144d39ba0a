import { makeStyles } from '@material-ui/core/styles';
import Typography from '@material-ui/core/Typography';
import type { ReactNode } from 'react';
import { MONOSPACE } from './DriftTheme';

const useStyles = makeStyles(theme => ({
  code: { fontFamily: MONOSPACE, fontSize: '0.93em' },
  verbatim: { whiteSpace: 'pre-wrap' },
  quote: {
    margin: 0,
    paddingLeft: theme.spacing(1),
    borderLeft: `3px solid ${theme.palette.divider}`,
    whiteSpace: 'pre-wrap',
  },
}));

export function Code({ children }: { children: ReactNode }) {
  return <code className={useStyles().code}>{children}</code>;
}

export function Muted({ children }: { children: ReactNode }) {
  return (
    <Typography variant="body2" color="textSecondary">
      {children}
    </Typography>
  );
}

/** A message from the backend, with its line breaks. */
export function Message({ children }: { children: string }) {
  return (
    <Typography variant="body2" className={useStyles().verbatim}>
      {children}
    </Typography>
  );
}

/** What a user wrote, as plain text. */
export function Quote({ children }: { children?: string }) {
  const classes = useStyles();
  return children ? (
    <blockquote className={classes.quote}>{children}</blockquote>
  ) : null;
}
