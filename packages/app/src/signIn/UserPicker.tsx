import ButtonBase from '@material-ui/core/ButtonBase';
import { makeStyles } from '@material-ui/core/styles';
import Typography from '@material-ui/core/Typography';
import { DEMO_USERS } from './demoUsers';

const useStyles = makeStyles(theme => ({
  page: {
    display: 'grid',
    gap: theme.spacing(1.5),
    maxWidth: '34rem',
    margin: '12vh auto 0',
    padding: theme.spacing(2),
    '& *': { fontFamily: 'var(--bui-font-regular)' },
  },
  user: {
    display: 'block',
    padding: theme.spacing(2),
    textAlign: 'left',
    borderRadius: 'var(--bui-radius-3)',
    backgroundColor: theme.palette.background.paper,
    '&:hover, &:focus-visible': {
      outline: `2px solid ${theme.palette.primary.main}`,
    },
  },
}));

interface UserPickerProps {
  /** Why the last attempt failed. */
  error?: Error;
  onPick: (user: string) => void;
}

export function UserPicker({ error, onPick }: UserPickerProps) {
  const classes = useStyles();
  return (
    <main className={classes.page}>
      <Typography variant="h3" component="h1">
        Drift demo
      </Typography>
      <Typography>
        Choose who to be. Each browser tab keeps its own user, so you can
        request an exception in one and approve it in another.
      </Typography>
      {error && (
        <Typography role="alert" color="error">
          Could not sign in:{' '}
          {error.cause instanceof Error ? error.cause.message : error.message}.
          If the demo has only just started, try again in a moment.
        </Typography>
      )}
      {DEMO_USERS.map(({ name, role }) => (
        <ButtonBase
          key={name}
          className={classes.user}
          aria-label={name}
          aria-describedby={`${name}-role`}
          onClick={() => onPick(name)}
        >
          <Typography
            variant="h6"
            component="span"
            color="primary"
            display="block"
          >
            {name}
          </Typography>
          <Typography id={`${name}-role`} variant="body2" component="span">
            {role}
          </Typography>
        </ButtonBase>
      ))}
    </main>
  );
}
