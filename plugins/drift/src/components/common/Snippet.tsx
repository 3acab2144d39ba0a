import { CopyTextButton } from '@backstage/core-components';
import { makeStyles } from '@material-ui/core/styles';
import { MONOSPACE } from './DriftTheme';

const useStyles = makeStyles(theme => ({
  root: {
    display: 'flex',
    alignItems: 'flex-start',
    borderRadius: theme.shape.borderRadius,
    color: theme.palette.text.primary,
    backgroundColor: theme.palette.background.default,
  },
  text: {
    flex: 1,
    margin: 0,
    padding: theme.spacing(1.5),
    fontFamily: MONOSPACE,
    fontSize: '0.8125rem',
    whiteSpace: 'pre-wrap',
  },
}));

/** YAML for the reader to copy into a file. */
export function Snippet({
  text,
  copyLabel,
}: {
  text: string;
  copyLabel: string;
}) {
  const classes = useStyles();
  return (
    <div className={classes.root}>
      <pre className={classes.text}>{text}</pre>
      <CopyTextButton text={text} aria-label={copyLabel} />
    </div>
  );
}
