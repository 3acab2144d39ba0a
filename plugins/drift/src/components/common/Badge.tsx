import { makeStyles } from '@material-ui/core/styles';
import type SvgIcon from '@material-ui/core/SvgIcon';
import type { ReactNode } from 'react';
import { type Tone, toneStyles } from './tones';

const useStyles = makeStyles(theme => ({
  ...toneStyles(theme),
  root: {
    display: 'inline-flex',
    alignItems: 'baseline',
    gap: '0.35em',
    padding: '0.2em 0.65em',
    borderRadius: '1em',
    fontWeight: 600,
    flexShrink: 0,
    maxWidth: '100%',
    '& svg': { fontSize: '1.25em', alignSelf: 'center' },
  },
  small: { fontSize: '0.75rem' },
  large: { fontSize: '1rem' },
}));

export interface BadgeLook {
  tone: Tone;
  icon?: typeof SvgIcon;
}

export type BadgeSize = 'small' | 'large';

export function Badge({
  tone,
  icon: Icon,
  size = 'small',
  children,
}: BadgeLook & { size?: BadgeSize; children: ReactNode }) {
  const classes = useStyles();
  return (
    <span className={`${classes.root} ${classes[tone]} ${classes[size]}`}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}
