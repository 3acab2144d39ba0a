import Paper from '@material-ui/core/Paper';
import { makeStyles } from '@material-ui/core/styles';
import Typography from '@material-ui/core/Typography';
import { forwardRef, type ReactNode, useId } from 'react';
import { Row, Stack } from './layout';

const useStyles = makeStyles(theme => ({
  root: {
    ...theme.typography.body2,
    padding: 'var(--bui-space-3, 12px)',
    borderRadius: 'var(--bui-radius-3, 8px)',
    overflowWrap: 'anywhere',
    '&:focus:not(:focus-visible)': { outline: 'none' },
    // Links within a sentence must not stand out by colour alone.
    '& p a': { textDecoration: 'underline' },
  },
}));

interface PanelProps {
  title: string;
  /** Keeps the title for screen readers alone. */
  untitled?: boolean;
  action?: ReactNode;
  children: ReactNode;
}

/** A card that is a named landmark. One with a ref can be given the focus. */
export const Panel = forwardRef<HTMLElement, PanelProps>(
  ({ title, untitled, action, children }, ref) => {
    const classes = useStyles();
    const titleId = useId();
    return (
      <Paper
        component="section"
        ref={ref}
        tabIndex={ref ? -1 : undefined}
        elevation={0}
        className={classes.root}
        aria-labelledby={titleId}
      >
        <Stack gap={1.5}>
          {untitled ? (
            <Typography id={titleId} variant="srOnly" component="h3">
              {title}
            </Typography>
          ) : (
            <Row end={action}>
              <Typography id={titleId} variant="h6" component="h3">
                {title}
              </Typography>
            </Row>
          )}
          {children}
        </Stack>
      </Paper>
    );
  },
);
