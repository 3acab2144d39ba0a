import { makeStyles } from '@material-ui/core/styles';
import type { ReactNode } from 'react';

const useStyles = makeStyles(theme => ({
  facts: {
    display: 'grid',
    gridTemplateColumns: 'repeat(auto-fit, minmax(7rem, 1fr))',
    gap: theme.spacing(1.5, 2),
    margin: 0,
    '& dt': {
      color: theme.palette.text.secondary,
      fontSize: '0.625rem',
      fontWeight: 700,
      letterSpacing: 0.5,
      textTransform: 'uppercase',
    },
    '& dd': { margin: theme.spacing(0.25, 0, 0), fontWeight: 600 },
  },
}));

export function Facts({ children }: { children: ReactNode }) {
  return <dl className={useStyles().facts}>{children}</dl>;
}

export function Fact({
  label,
  children,
}: {
  label: string;
  children: ReactNode;
}) {
  return (
    <div>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}
